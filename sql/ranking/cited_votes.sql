-- One row per document and label of a training document that it cites.
create or replace table cited_votes as
with cited as (
    select
        citations.citing_id as doc_id,
        training_documents.row_no
    from citations
    inner join training_documents on citations.cited_pmid = training_documents.pmid
    union distinct
    select
        citations.citing_id as doc_id,
        training_documents.row_no
    from citations
    inner join training_documents on citations.cited_doi = training_documents.doi
),

others as (
    select
        cited.doc_id,
        cited.row_no,
        count(*) over (partition by cited.doc_id) as count_cited
    from cited
    inner join scored_documents using (doc_id)
    inner join training_documents using (row_no)
    where scored_documents.text_key != training_documents.text_key
)

select
    others.doc_id,
    training_labels.label_id,
    sum(1 / (others.count_cited + 1))::float as cited_votes
from others
inner join training_labels using (row_no)
group by others.doc_id, training_labels.label_id;
