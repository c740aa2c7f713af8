create or replace view citations as
select
    citing.doc_id as citing_id,
    record_references.reference_no,
    cited.doc_id as cited_id,
    record_references.pmid as cited_pmid,
    record_references.pmcid as cited_pmcid,
    record_references.doi as cited_doi
from documents as citing
inner join record_references on citing.references_record_id = record_references.record_id
left join documents as cited on record_references.pmid = cited.pmid;

comment on view citations is 'One row per entry of a document''s reference list.';
comment on column citations.cited_id is 'Null while the cited article is not in the warehouse.';
