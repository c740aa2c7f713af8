create or replace temp view records as
select * from ingested_records
union all by name
select * replace (-record_id as record_id, -load_id as load_id) from staged_records;
