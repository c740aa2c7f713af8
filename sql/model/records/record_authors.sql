create or replace table record_authors as
select
    record_id as doc_id,
    generate_subscripts(authors, 1)::integer as author_no,
    unnest(authors, max_depth := 2)
from incoming_record;
