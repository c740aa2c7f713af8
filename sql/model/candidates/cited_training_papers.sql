-- One row per document and training document that it cites.
create or replace table cited_training_papers as
with links as (
    select
        citations.citing_id as doc_id,
        citations.reference_no,
        training_documents.row_no
    from citations
    inner join training_documents on citations.cited_pmid = training_documents.pmid
    union all
    select
        citations.citing_id as doc_id,
        citations.reference_no,
        training_documents.row_no
    from citations
    inner join training_documents on citations.cited_doi = training_documents.doi
)

select
    links.doc_id,
    links.row_no,
    min(links.reference_no) as reference_no,
    any_value(training_documents.pmid) as pmid,
    any_value(training_documents.doi) as doi,
    any_value(training_documents.title) as title,
    any_value(training_documents.year) as year
from links
inner join scored_documents using (doc_id)
inner join training_documents using (row_no)
where scored_documents.text_key != training_documents.text_key
group by links.doc_id, links.row_no;
