create or replace view citations as
select
    documents.doc_id as citing_id,
    record_references.reference_no,
    record_references.cited_id,
    record_references.cited_pmid,
    record_references.pmcid as cited_pmcid,
    record_references.doi as cited_doi,
    record_references.resolved_by,
    record_references.title as cited_title,
    record_references.citation
from documents
inner join record_references on documents.references_record_id = record_references.record_id
union all by name
select * from paired_citations;

comment on view citations is
'One row per entry of a document''s reference list, or link that only iCite knows.';
comment on column citations.cited_id is 'Null while the cited article is not in the warehouse.';
comment on column citations.cited_pmid is 'From the reference, or else from the document found.';
comment on column citations.resolved_by is
'The first of pmid, pmcid, doi and title that led to a document; ambiguous if it led to several.';
