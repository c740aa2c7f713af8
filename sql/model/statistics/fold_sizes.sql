-- One row per fold: how many documents it learns from.
create or replace table fold_sizes as
select
    visible_folds.fold,
    count(*)::integer as count_documents
from training_documents
inner join visible_folds on training_documents.fold = visible_folds.seen_fold
group by visible_folds.fold;
