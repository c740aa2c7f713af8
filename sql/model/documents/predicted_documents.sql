-- One row per selected document: how the output names it. $1 records of the input came before.
select
    doc_id,
    coalesce(own_id, pmid::varchar, pmcid, doi, (doc_id + $1)::varchar) as id,
    pmid,
    pmcid,
    doi,
    title,
    abstract,
    year,
    journal,
    has_body
from documents
semi join selected_documents using (doc_id)
order by doc_id;
