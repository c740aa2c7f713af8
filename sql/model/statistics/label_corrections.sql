-- One row per fold and label: by how much, in log odds, the first ranker misjudges the label.
create or replace table label_corrections as
with by_fold as (
    select
        training_documents.fold,
        finalists.label_id,
        count(training_labels.row_no) - sum(finalists.first_score) as shortfall,
        sum(finalists.first_score * (1 - finalists.first_score)) as variance
    from finalists
    inner join training_documents using (doc_id)
    left join training_labels using (row_no, label_id)
    group by training_documents.fold, finalists.label_id
)

select
    visible_folds.fold,
    by_fold.label_id,
    (sum(by_fold.shortfall) / (sum(by_fold.variance) + 2))::float as correction
from by_fold
inner join visible_folds on by_fold.fold = visible_folds.seen_fold
group by visible_folds.fold, by_fold.label_id;
