-- One row per document: how the output names it.
create or replace view predicted_documents as
select
    doc_id,
    coalesce(own_id, pmid::varchar, pmcid, doi, doc_id::varchar) as id,
    pmid,
    pmcid,
    doi,
    title,
    abstract,
    year,
    journal,
    has_body
from documents
order by doc_id;
