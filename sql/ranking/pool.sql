-- One row per document and label that anything proposes. The SVMs learn from these and score them.
create or replace table pool as
with proposed as (
    select
        doc_id,
        label_id
    from neighbour_votes
    union all
    select
        doc_id,
        label_id
    from cue_votes
    union all
    select
        doc_id,
        label_id
    from named_labels
    union all
    select
        scored_documents.doc_id,
        label_statistics.label_id
    from scored_documents
    inner join label_statistics using (fold)
    inner join fold_sizes using (fold)
    where label_statistics.count_assigned >= 0.02 * fold_sizes.count_documents
)

select distinct
    doc_id,
    label_id
from proposed;
