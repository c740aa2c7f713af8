-- One row per fold, subbranch of the trees and qualifier: the share of its headings that had it.
-- A small subbranch leans on its branch. Counts under three could stem from one text, and are left
-- out.
create or replace table branch_qualifiers as
with sizes as (
    select
        qualifiable_counts.fold,
        label_places.branch_id,
        label_places.subbranch_id,
        sum(qualifiable_counts.count_assigned) as count_assigned
    from qualifiable_counts
    inner join label_places using (label_id)
    group by grouping sets ((fold, branch_id, subbranch_id), (fold, branch_id))
),

by_fold as (
    select
        training_classes.fold,
        label_places.branch_id,
        label_places.subbranch_id,
        training_classes.class_id,
        count(*) as count_paired,
        count(distinct training_classes.row_no) as count_documents
    from training_classes
    inner join label_places using (label_id)
    group by grouping sets ((fold, class_id, branch_id, subbranch_id), (fold, class_id, branch_id))
),

paired as (
    select
        visible_folds.fold,
        by_fold.branch_id,
        by_fold.subbranch_id,
        by_fold.class_id,
        sum(by_fold.count_paired) as count_paired
    from by_fold
    inner join visible_folds on by_fold.fold = visible_folds.seen_fold
    group by visible_folds.fold, by_fold.branch_id, by_fold.subbranch_id, by_fold.class_id
    having sum(by_fold.count_documents) >= 3
),

branches as (
    select
        paired.fold,
        paired.branch_id,
        paired.class_id,
        (paired.count_paired / sizes.count_assigned)::float as branch_share
    from paired
    inner join sizes using (fold, branch_id)
    where paired.subbranch_id is null and sizes.subbranch_id is null
),

subbranches as (
    select distinct
        branch_id,
        subbranch_id
    from label_places
)

select
    fold,
    subbranch_id,
    class_id,
    branches.branch_share,
    (
        (coalesce(paired.count_paired, 0) + 20 * branches.branch_share)
        / (coalesce(sizes.count_assigned, 0) + 20)
    )::float as subbranch_share
from branches
inner join subbranches using (branch_id)
left join paired using (fold, subbranch_id, class_id)
left join sizes using (fold, subbranch_id)
where subbranch_share >= 0.003;
