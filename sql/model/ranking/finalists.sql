-- One row per document and label that the first ranker leaves in the running, with its signals.
create or replace table finalists as
with leaders as (
    select
        doc_id,
        sum(first_score)::float as sum_scores,
        unnest(max({ 'first_score': first_score, 'label_id': label_id }, 36), recursive := true)
    from first_scores
    group by doc_id
)

select
    leaders.*,
    first_signals.* exclude (doc_id, label_id)
from leaders
inner join first_signals using (doc_id, label_id);
