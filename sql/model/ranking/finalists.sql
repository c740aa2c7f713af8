-- One row per document and label that the first ranker leaves in the running, with its signals.
-- A short text has few that stand a chance.
create or replace table finalists as
with best as (
    select
        doc_id,
        sum(first_score)::float as sum_scores,
        greatest(20, count_if(first_score >= 0.02))::integer as count_kept,
        max({ 'first_score': first_score, 'label_id': label_id }, 36) as leaders
    from first_scores
    group by doc_id
),

leaders as (
    select
        doc_id,
        sum_scores,
        unnest(leaders[:count_kept], recursive := true)
    from best
)

select
    leaders.*,
    first_signals.* exclude (doc_id, label_id)
from leaders
inner join first_signals using (doc_id, label_id);
