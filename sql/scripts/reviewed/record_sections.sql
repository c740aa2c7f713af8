create or replace temp view record_sections as
select * from ingested_record_sections
union all by name
select * replace (-record_id as record_id) from staged_record_sections;
