-- Links references to documents: the new ones, and the old ones that a touched document affects.
-- A match never contradicts an identifier that both sides have.
create or replace temp table touched_identities as
select
    doc_id,
    pmid,
    pmcid,
    doi,
    title_key(title) as title_key
from documents
semi join touched_documents using (doc_id);

create or replace temp table open_references as
select
    record_id,
    reference_no,
    pmid,
    pmcid,
    doi,
    title_key
from record_references
where
    record_id >= getvariable('first_record_id')
    or resolved_by = 'ambiguous'
    or cited_id in (from touched_documents)
    or pmid in (select touched_identities.pmid from touched_identities)
    or pmcid in (select touched_identities.pmcid from touched_identities)
    or doi in (select touched_identities.doi from touched_identities)
    or title_key in (select touched_identities.title_key from touched_identities);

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
    inner join documents on titled.title_key = title_key(documents.title)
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
)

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
group by record_id, reference_no;

update record_references
set
    cited_id = null,
    cited_pmid = record_references.pmid,
    resolved_by = null
from open_references
where
    record_references.resolved_by is not null
    and record_references.record_id = open_references.record_id
    and record_references.reference_no = open_references.reference_no;

update record_references
set
    cited_id = reference_links.cited_id,
    cited_pmid = coalesce(record_references.pmid, reference_links.cited_pmid),
    resolved_by = reference_links.resolved_by
from reference_links
where
    record_references.record_id = reference_links.record_id
    and record_references.reference_no = reference_links.reference_no;
