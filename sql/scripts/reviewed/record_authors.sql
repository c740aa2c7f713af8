create or replace temp view record_authors as
select * from ingested_record_authors
union all by name
select * replace (-record_id as record_id) from staged_record_authors;
