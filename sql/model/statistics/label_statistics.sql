-- One row per fold and label: how often it was assigned, and how often a match of it was right.
create or replace table label_statistics as
select
    visible_folds.fold,
    pairs.label_id,
    count_if(pairs.is_assigned)::integer as count_assigned,
    count_if(pairs.is_major)::integer as count_major,
    count_if(pairs.is_matched)::integer as count_matched,
    count_if(pairs.is_matched and pairs.is_assigned)::integer as count_matched_right,
    count_if(pairs.is_strong)::integer as count_strong,
    count_if(pairs.is_strong and pairs.is_assigned)::integer as count_strong_right,
    avg(training_documents.year) filter (where pairs.is_assigned)::float as mean_year
from training_pairs as pairs
inner join training_documents using (row_no)
inner join visible_folds on training_documents.fold = visible_folds.seen_fold
group by visible_folds.fold, pairs.label_id;
