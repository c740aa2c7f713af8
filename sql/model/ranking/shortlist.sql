-- One row per document and label that the ranker considers.
create or replace table shortlist as
with proposed as (
    select
        doc_id,
        label_id
    from svm_scores
    inner join score_levels using (doc_id)
    where svm_score >= svm_floor
    union all
    select
        doc_id,
        label_id
    from neighbour_votes
    inner join score_levels using (doc_id)
    where votes >= vote_floor
    union all
    select
        doc_id,
        label_id
    from cue_votes
    where best_cue > 0.25
    union all
    select
        doc_id,
        label_id
    from proposed_labels
)

select distinct
    doc_id,
    label_id
from proposed;
