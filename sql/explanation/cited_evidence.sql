-- One row per explained heading that cited training documents voted for: how many, and the first
-- three in the reference list.
create or replace table cited_evidence as
with links as (
    select
        citations.citing_id,
        citations.reference_no,
        training_documents.row_no
    from citations
    inner join training_documents on citations.cited_pmid = training_documents.pmid
    union all
    select
        citations.citing_id,
        citations.reference_no,
        training_documents.row_no
    from citations
    inner join training_documents on citations.cited_doi = training_documents.doi
),

cited as (
    select
        citing_id as doc_id,
        row_no,
        min(reference_no) as reference_no
    from links
    group by citing_id, row_no
)

select
    cited.doc_id,
    explained.label_id,
    count(*)::integer as count_cited_carrying,
    min_by(
        {
            'pmid': training_documents.pmid,
            'doi': training_documents.doi,
            'title': training_documents.title,
            'year': training_documents.year
        },
        (cited.reference_no, cited.row_no), 3
    ) as cited_papers
from cited
inner join training_labels using (row_no)
inner join explained using (doc_id, label_id)
semi join cited_votes using (doc_id, label_id)
inner join documents using (doc_id)
inner join training_documents using (row_no)
where documents.text_key != training_documents.text_key
group by cited.doc_id, explained.label_id;
