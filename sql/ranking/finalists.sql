-- One row per document and label that the first ranker leaves in the running.
create or replace table finalists as
select
    doc_id,
    label_id,
    first_score,
    row_number() over (partition by doc_id order by first_score desc, label_id asc)::float
        as first_rank,
    sum(first_score) over (partition by doc_id)::float as sum_scores
from first_scores
qualify first_rank <= 40;
