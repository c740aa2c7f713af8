-- One row per fold and pair of labels: the share of the documents with `given_id` that have both.
create or replace table label_pairs as
with by_fold as (
    select
        given.fold,
        given.label_id as given_id,
        other.label_id,
        count(*) as count_both
    from training_labels as given
    inner join training_labels as other
        on given.row_no = other.row_no and given.label_id != other.label_id
    group by given.fold, given.label_id, other.label_id
    qualify sum(count(*)) over (partition by given.label_id, other.label_id) >= 2
),

counted as (
    select
        visible_folds.fold,
        by_fold.given_id,
        by_fold.label_id,
        sum(by_fold.count_both) as count_both
    from by_fold
    inner join visible_folds on by_fold.fold = visible_folds.seen_fold
    group by visible_folds.fold, by_fold.given_id, by_fold.label_id
    having sum(by_fold.count_both) >= 2
)

select
    counted.fold,
    counted.given_id,
    counted.label_id,
    (counted.count_both / (label_statistics.count_assigned + 2))::float as share
from counted
inner join label_statistics
    on counted.fold = label_statistics.fold and counted.given_id = label_statistics.label_id;
