-- One row per selected document. A download's folder says for which purpose it was fetched.
with purposes as (
    select
        record_documents.doc_id,
        regexp_extract(loads.path, '\.downloads[/\\](\w+)[/\\][^/\\]+$', 1) as purpose
    from record_documents
    semi join selected_documents using (doc_id)
    inner join records using (record_id)
    inner join loads using (load_id)
)

select
    documents.pmid,
    documents.pmcid,
    documents.doi,
    documents.doc_id,
    -- Fetching its full text afterwards does not make a document one of the user's own.
    bool_or(purposes.purpose in ('cited', 'citing'))
    and bool_and(purposes.purpose in ('cited', 'citing', 'pmc')) as came_by_hop
from documents
inner join purposes using (doc_id)
group by documents.pmid, documents.pmcid, documents.doi, documents.doc_id
order by documents.doc_id;
