insert into record_keywords by name
select
    record_id,
    generate_subscripts(keywords, 1) as keyword_no,
    unnest(keywords) as keyword
from incoming_record
where not is_stub;
