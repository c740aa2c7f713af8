insert into record_authors by name
select
    record_id,
    generate_subscripts(authors, 1) as author_no,
    unnest(authors, max_depth := 2)
from incoming_record
where not is_stub;
