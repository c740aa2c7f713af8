-- One row per fold and label that it has seen: what the rankers know of the label in any document.
create or replace table label_signals as
select
    fold,
    label_id,
    mean_year,
    (count_assigned / count_documents)::float as prior,
    (count_matched / count_documents)::float as match_prior,
    ((count_major + 0.4) / (count_assigned + 1))::float as share_major,
    ((count_matched_right + 0.3) / (count_matched + 1))::float as share_right,
    ((count_strong_right + 0.5) / (count_strong + 1))::float as strong_share_right,
    ((count_matched_right + 0.6) / (count_assigned + 1))::float as share_named
from label_statistics
inner join fold_sizes using (fold);
