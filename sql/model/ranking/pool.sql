-- One row per document and label that anything proposes. The SVMs score these.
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
    from proposed_labels
    union all
    select
        scored_documents.doc_id,
        label_signals.label_id
    from scored_documents
    inner join label_signals using (fold)
    where label_signals.prior >= 0.02
)

select distinct
    doc_id,
    label_id
from proposed;
