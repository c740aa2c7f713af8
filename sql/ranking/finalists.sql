-- One row per document and label that the first ranker leaves in the running, with its signals.
create or replace table finalists as
with leaders as (
    select
        doc_id,
        label_id,
        first_score,
        sum(first_score) over (partition by doc_id)::float as sum_scores
    from first_scores
    qualify row_number() over (partition by doc_id order by first_score desc, label_id asc) <= 40
)

select
    leaders.*,
    first_signals.* exclude (doc_id, label_id)
from leaders
inner join first_signals using (doc_id, label_id);
