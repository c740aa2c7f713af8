-- One row per reference of the documents being scored, to look up in a warehouse.
create or replace view reference_lists as
select
    scored_documents.doc_id,
    scored_documents.text_key,
    citations.reference_no,
    citations.cited_pmid,
    citations.cited_doi
from citations
inner join scored_documents on citations.citing_id = scored_documents.doc_id;
