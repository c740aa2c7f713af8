create or replace macro paper_id(paper) as (
    with identifiers as (
        select
            doc_id as identified_id,
            unnest([doc_id::varchar, lower(pmcid), doi]) as identifier
        from documents
    )

    select min(identified_id) from identifiers
    where identifier = paper_identifier(paper)
);

comment on macro paper_id is -- noqa: PRS
'The doc_id of a paper given by PMID, PMCID, DOI or doc_id; null if it is not in the warehouse.';
