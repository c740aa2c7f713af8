-- One row per explained heading that similar training documents carry: how many, and the three
-- most similar.
create or replace table neighbour_evidence as
select
    neighbours.doc_id,
    explained.label_id,
    count(*)::integer as count_similar_carrying,
    min_by(
        {
            'pmid': training_documents.pmid,
            'doi': training_documents.doi,
            'title': training_documents.title,
            'year': training_documents.year,
            'similarity': round(neighbours.similarity::double, 3)
        },
        neighbours.rank, 3
    ) as similar_articles
from neighbours
inner join neighbour_labels using (row_no)
inner join explained using (doc_id, label_id)
inner join training_documents using (row_no)
where neighbour_labels.is_assigned
group by neighbours.doc_id, explained.label_id;
