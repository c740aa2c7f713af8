-- One row per fold, label and qualifier that it had.
create or replace table qualifier_counts as
select
    visible_folds.fold,
    training_classes.label_id,
    training_classes.class_id,
    count(*)::integer as count_paired
from training_classes
inner join visible_folds on training_classes.fold = visible_folds.seen_fold
where training_classes.kind = 'qualifiers'
group by visible_folds.fold, training_classes.label_id, training_classes.class_id;
