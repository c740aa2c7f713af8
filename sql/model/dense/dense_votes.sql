-- One row per document and label that a training document of like meaning carries. In training, a
-- document's own text is no neighbour.
create or replace table dense_votes as
with nearest as (
    select
        dense_documents.doc_id,
        dense_documents.row_no,
        dense_documents.similarity,
        exp(15 * dense_documents.similarity) as weight
    from dense_documents
    inner join training_documents using (row_no)
    left join own_folds on dense_documents.doc_id = own_folds.doc_id
    where training_documents.text_key is distinct from own_folds.text_key
    qualify
        row_number() over (
            partition by dense_documents.doc_id
            order by dense_documents.similarity desc, dense_documents.row_no asc
        ) <= 30
),

weighted as (
    select
        *,
        weight / sum(weight) over (partition by doc_id) as share
    from nearest
)

select
    weighted.doc_id,
    dense_neighbour_labels.label_id,
    sum(weighted.share)::float as dense_vote_share,
    max(weighted.similarity) as best_dense_similarity
from weighted
inner join dense_neighbour_labels using (row_no)
where dense_neighbour_labels.is_assigned
group by weighted.doc_id, dense_neighbour_labels.label_id;
