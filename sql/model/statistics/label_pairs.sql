-- One row per fold and pair of labels: the share of the documents with `given_id` that have both.
create or replace table label_pairs as
with pairs as not materialized (
    select
        one.fold,
        one.label_id as low_id,
        other.label_id as high_id
    from training_labels as one
    inner join training_labels as other
        on one.row_no = other.row_no and one.label_id < other.label_id
),

totals as (
    select
        low_id,
        high_id,
        count(*) as count_both
    from pairs
    group by low_id, high_id
    having count(*) >= 2
),

own_fold as (
    select
        fold,
        low_id,
        high_id,
        count(*) as count_both
    from pairs
    semi join totals using (low_id, high_id)
    group by fold, low_id, high_id
),

counted as (
    select
        fold_sizes.fold,
        unnest([low_id, high_id]) as given_id,
        unnest([high_id, low_id]) as label_id,
        totals.count_both - coalesce(own_fold.count_both, 0) as count_seen
    from totals
    cross join fold_sizes
    left join own_fold using (fold, low_id, high_id)
    where count_seen >= 2
)

select
    counted.fold,
    counted.given_id,
    counted.label_id,
    (counted.count_seen / (label_statistics.count_assigned + 2))::float as share
from counted
inner join label_statistics
    on counted.fold = label_statistics.fold and counted.given_id = label_statistics.label_id;
