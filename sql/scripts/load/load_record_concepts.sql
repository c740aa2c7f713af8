insert into record_concepts by name
select
    record_id,
    unnest(concepts, max_depth := 2)
from incoming_record;
