-- One row per fold and label: how often it could have had a qualifier, and how many it had.
create or replace table qualifiable_counts as
with assigned as (
    select
        visible_folds.fold,
        qualifiable_labels.label_id,
        count(*)::integer as count_assigned
    from qualifiable_labels
    inner join visible_folds on qualifiable_labels.fold = visible_folds.seen_fold
    group by visible_folds.fold, qualifiable_labels.label_id
)

select
    assigned.fold,
    assigned.label_id,
    assigned.count_assigned,
    ((coalesce(sum(qualifier_counts.count_paired), 0) + 1) / (assigned.count_assigned + 1))::float
        as mean_qualifiers
from assigned
left join qualifier_counts using (fold, label_id)
group by assigned.fold, assigned.label_id, assigned.count_assigned;
