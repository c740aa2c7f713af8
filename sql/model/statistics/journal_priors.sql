-- One row per fold, journal and label: the share of the journal's articles that carry it.
create or replace table journal_priors as
with sizes as (
    select
        visible_folds.fold,
        training_documents.journal_key,
        count(*) as count_documents
    from training_documents
    inner join visible_folds on training_documents.fold = visible_folds.seen_fold
    group by visible_folds.fold, training_documents.journal_key
),

counted as (
    select
        visible_folds.fold,
        training_documents.journal_key,
        training_labels.label_id,
        count(*) as count_assigned
    from training_labels
    inner join training_documents using (row_no)
    inner join visible_folds on training_documents.fold = visible_folds.seen_fold
    where training_documents.journal_key is not null
    group by visible_folds.fold, training_documents.journal_key, training_labels.label_id
)

select
    counted.fold,
    counted.journal_key,
    counted.label_id,
    (counted.count_assigned / (sizes.count_documents + 3))::float as share
from counted
inner join sizes using (fold, journal_key);
