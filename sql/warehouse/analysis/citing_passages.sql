create or replace macro citing_passages(paper) as table
    with identified as (
        select
            record_id,
            reference_no,
            cited_id
        from record_references
        where
            cited_pmid = try_cast(paper_identifier(paper) as bigint)
            or pmcid = upper(paper_identifier(paper))
            or doi = paper_identifier(paper)
    ),

    -- Other references may lead to the same document by another identifier.
    leading_there as (
        select * from identified
        union distinct
        select
            record_id,
            reference_no,
            cited_id
        from record_references
        where cited_id in (
            select paper_id(paper)
            union all
            select identified.cited_id from identified
        )
    ),

    -- The two conditions on record_id look idle, but DuckDB can apply them before any join.
    mentions as (
        select * from citation_mentions
        where record_id in (select leading_there.record_id from leading_there)
    ),

    texts as (
        select * from record_paragraphs
        where record_id in (select leading_there.record_id from leading_there)
    ),

    found as ( -- noqa: ST03
        select
            mentions.*,
            texts.marked_text
        from mentions
        semi join leading_there using (record_id, reference_no)
        inner join texts using (record_id, paragraph_no)
    )

    select
        citing_id,
        citing_year,
        section,
        marker,
        previous_sentence,
        sentence,
        next_sentence
    from passages_at('found')
    order by citing_year, citing_id, marker_no;

comment on macro table citing_passages is -- noqa: PRS
'One row per place where a full text cites a PMID, PMCID or DOI, in the warehouse or not.';
