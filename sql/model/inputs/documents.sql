-- Publication types and the indexing method are the indexers' work too, so they stay behind.
select
    doc_id,
    pmid,
    pmcid,
    doi,
    own_id,
    title,
    abstract,
    year,
    journal,
    journal_id,
    has_body,
    text_key
from documents
semi join selected_documents using (doc_id);
