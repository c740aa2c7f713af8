-- Links references to documents: the new ones, and the old ones that name an identity that has come
-- or gone. A match never contradicts an identifier that both sides have.
create or replace temp table changed_identities as
with identities as (
    from former_identities
    union all
    select
        doc_id,
        pmid,
        pmcid,
        doi,
        title_key
    from documents
    semi join touched_documents using (doc_id)
)

select
    pmid,
    pmcid,
    doi,
    title_key
from identities
group by doc_id, pmid, pmcid, doi, title_key
having count(*) = 1;

-- Between a reference and a document that both have a PMID, nothing else counts.
set variable is_any_unnumbered = exists (
    select 1 from changed_identities
    where pmid is null
);

create or replace temp table open_references as
with earlier as not materialized ( -- noqa: PRS
    select * exclude (title, citation, cited_pmid) from record_references
    where record_id < getvariable('first_record_id')
),

loose as not materialized (
    select * from earlier
    where pmid is null or getvariable('is_any_unnumbered')
)

select earlier.* from earlier semi join moved_records using (record_id)
union distinct
select earlier.* from earlier semi join changed_identities using (pmid)
union distinct
select loose.* from loose semi join changed_identities using (pmcid)
union distinct
select loose.* from loose semi join changed_identities using (doi)
union distinct
select loose.* from loose semi join changed_identities using (title_key)
union all
select * exclude (title, citation, cited_pmid) from record_references
where record_id >= getvariable('first_record_id');

create or replace temp table reference_links as
with candidates as (
    select
        open_references.record_id,
        open_references.reference_no,
        documents.doc_id,
        documents.pmid,
        1 as precedence
    from open_references
    inner join documents using (pmid)
    union all
    select
        open_references.record_id,
        open_references.reference_no,
        documents.doc_id,
        documents.pmid,
        2 as precedence
    from open_references
    inner join documents using (pmcid)
    where open_references.pmid is null or documents.pmid is null
    union all
    select
        open_references.record_id,
        open_references.reference_no,
        documents.doc_id,
        documents.pmid,
        3 as precedence
    from open_references
    inner join documents using (doi)
    where open_references.pmid is null or documents.pmid is null
    union all
    select
        titled.record_id,
        titled.reference_no,
        documents.doc_id,
        documents.pmid,
        4 as precedence
    from open_references as titled
    inner join documents on titled.title_key = documents.title_key
    inner join record_documents as citing on titled.record_id = citing.record_id
    where
        citing.doc_id != documents.doc_id -- An article's data set often bears its title.
        and (titled.pmid is null or documents.pmid is null)
        and (titled.pmcid is null or documents.pmcid is null)
        and (titled.doi is null or documents.doi is null)
),

best as (
    select * from candidates
    qualify precedence = min(precedence) over (partition by record_id, reference_no)
),

links as (
    select
        record_id,
        reference_no,
        case when count(*) = 1 then min(doc_id) end as cited_id,
        case when count(*) = 1 then min(pmid) end as cited_pmid,
        case
            when count(*) = 1 then list_extract(['pmid', 'pmcid', 'doi', 'title'], min(precedence))
            else 'ambiguous'
        end as resolved_by
    from best
    group by record_id, reference_no
)

-- Only the links that differ, since the commit rewrites each block that an update touches.
select
    open_references.record_id,
    open_references.reference_no,
    links.cited_id,
    links.resolved_by,
    coalesce(open_references.pmid, links.cited_pmid) as cited_pmid
from open_references
left join links using (record_id, reference_no)
where
    open_references.cited_id is distinct from links.cited_id
    or open_references.resolved_by is distinct from links.resolved_by;

update record_references
set
    cited_id = reference_links.cited_id,
    cited_pmid = reference_links.cited_pmid,
    resolved_by = reference_links.resolved_by
from reference_links
where
    record_references.record_id = reference_links.record_id
    and record_references.reference_no = reference_links.reference_no;
