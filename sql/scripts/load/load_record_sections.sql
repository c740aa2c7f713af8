insert into record_sections by name
with listed as (
    select
        record_id,
        generate_subscripts(sections, 1) as section_no,
        unnest(sections) as section
    from incoming_record
    where not is_stub
)

select
    record_id,
    section_no,
    section['part'] as part,
    section['heading'] as heading,
    section['category'] as category,
    section['path'] as path
from listed;

insert into record_paragraphs by name
select * exclude (piece_lengths) from incoming_paragraphs;

insert into record_tokens by name
from incoming_tokens;
