-- One row per fold and label: how often it was assigned, and how often a match of it was right.
create or replace table label_statistics as
with by_fold as (
    select
        training_documents.fold as seen_fold,
        pairs.label_id,
        count_if(pairs.is_assigned) as count_assigned,
        count_if(pairs.is_major) as count_major,
        count_if(pairs.is_matched) as count_matched,
        count_if(pairs.is_matched and pairs.is_assigned) as count_matched_right,
        count_if(pairs.is_strong) as count_strong,
        count_if(pairs.is_strong and pairs.is_assigned) as count_strong_right,
        avg(training_documents.year) filter (where pairs.is_assigned) as mean_year,
        count(training_documents.year) filter (where pairs.is_assigned) as years_counted
    from training_pairs as pairs
    inner join training_documents using (row_no)
    group by training_documents.fold, pairs.label_id
)

select
    visible_folds.fold,
    by_fold.label_id,
    sum(columns('^count_'))::integer,
    weighted_avg(by_fold.mean_year, by_fold.years_counted)::float as mean_year
from by_fold
inner join visible_folds using (seen_fold)
group by visible_folds.fold, by_fold.label_id;
