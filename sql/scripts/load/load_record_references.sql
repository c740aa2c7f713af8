insert into record_references by name
with listed as (
    select
        record_id,
        is_stub,
        generate_subscripts(reference_list, 1) as reference_no,
        unnest(reference_list, max_depth := 2)
    from incoming_record
)

select
    * exclude (is_stub, citation),
    case when not is_stub then citation end as citation,
    pmid as cited_pmid,
    title_key(title) as title_key
from listed;
