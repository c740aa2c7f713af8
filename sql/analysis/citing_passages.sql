create or replace macro citing_passages(paper) as table
    -- As one condition, these would split every paragraph of the corpus into sentences first.
    with identified as (
        select * from citation_passages
        where
            cited_pmid = try_cast(paper as bigint)
            or cited_pmcid = upper(trim(paper::varchar))
            or cited_doi = regexp_extract(lower(trim(paper::varchar)), '10\..*')
    ),

    -- Other references may lead to the same document by another identifier.
    found as (
        select * from identified
        union distinct
        select * from citation_passages
        where cited_id in (
            select paper_id(paper)
            union all
            select identified.cited_id from identified
        )
    )

    select
        citing_id,
        citing_year,
        section,
        marker,
        previous_sentence,
        sentence,
        next_sentence
    from found
    order by citing_year, citing_id, marker_no;

comment on macro table citing_passages is -- noqa: PRS
'One row per place where a full text cites a PMID, PMCID or DOI, in the warehouse or not.';
