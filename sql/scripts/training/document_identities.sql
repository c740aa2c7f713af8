-- One row per selected document: what tells it from others.
select
    doc_id,
    pmid,
    pmcid,
    doi,
    year,
    text_key,
    abstract is not null as has_abstract
from documents
semi join selected_documents using (doc_id)
order by doc_id;
