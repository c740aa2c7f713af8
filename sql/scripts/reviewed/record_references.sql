create or replace temp view record_references as
select * from ingested_record_references
union all by name
select * replace (-record_id as record_id, null as cited_id, null as resolved_by)
from staged_record_references;
