-- One row per fold, label and matched phrase. One entry term may be sure where another misleads.
create or replace table phrase_statistics as
with matched as (
    select distinct
        training_documents.row_no,
        training_documents.fold,
        labels.label_id,
        descriptor_matches.phrase_key
    from descriptor_matches
    inner join training_documents using (doc_id)
    inner join labels using (descriptor_ui)
    where descriptor_matches.part != 'body'
),

by_fold as (
    select
        matched.fold,
        matched.label_id,
        matched.phrase_key,
        count(*) as count_matched,
        count(training_labels.row_no) as count_right
    from matched
    left join training_labels using (row_no, label_id)
    group by matched.fold, matched.label_id, matched.phrase_key
)

select
    visible_folds.fold,
    by_fold.label_id,
    by_fold.phrase_key,
    ((sum(by_fold.count_right) + 0.3) / (sum(by_fold.count_matched) + 1))::float as share_right
from by_fold
inner join visible_folds on by_fold.fold = visible_folds.seen_fold
group by visible_folds.fold, by_fold.label_id, by_fold.phrase_key;
