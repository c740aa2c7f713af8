insert into record_headings by name
select
    record_id,
    unnest(headings, max_depth := 2)
from incoming_record;
