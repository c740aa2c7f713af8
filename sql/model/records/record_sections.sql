create or replace table record_sections as
select
    record_id,
    generate_subscripts(sections, 1)::integer as section_no,
    unnest(sections, max_depth := 2)
from incoming_record;
