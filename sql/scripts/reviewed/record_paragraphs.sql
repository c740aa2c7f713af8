create or replace temp view record_paragraphs as
select * from ingested_record_paragraphs
union all by name
select * replace (-record_id as record_id) from staged_record_paragraphs;
