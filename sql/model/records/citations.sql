create or replace table citations as
with listed as (
    select
        record_id,
        generate_subscripts(reference_list, 1) as reference_no,
        unnest(reference_list, max_depth := 2)
    from incoming_record
)

select
    record_id as citing_id,
    reference_no::integer as reference_no,
    null::bigint as cited_id,
    pmid::integer as cited_pmid,
    pmcid as cited_pmcid,
    doi as cited_doi,
    null::varchar as resolved_by,
    title as cited_title,
    citation
from listed;
