-- One row per fold, column of the text vector and label that the feature makes likely. This finds
-- headings that the text neither names nor shares with its neighbours, such as "HPLC".
create or replace table cue_statistics as
with cues as (
    select
        training_documents.row_no,
        training_documents.fold,
        document_cues.column_no
    from document_cues
    inner join training_documents using (doc_id)
),

sizes as (
    select
        column_no,
        count(*) as count_documents
    from cues
    group by column_no
),

-- Where documents have few labels, every label is less likely.
least_share as (
    select least(0.1, 0.012 * count(*) / count(distinct row_no)) as share from training_labels
),

repeated as (
    select
        cues.column_no,
        training_labels.label_id,
        count(*) as count_both
    from cues
    inner join training_labels using (row_no)
    group by cues.column_no, training_labels.label_id
    having count(*) >= 2
),

-- A loose bound first, so that only pairs that can pass below are counted by fold.
likely as (
    select repeated.* from repeated
    inner join sizes using (column_no)
    cross join least_share
    where repeated.count_both >= 0.7 * (least_share.share * sizes.count_documents)
),

own_fold as (
    select
        cues.fold,
        cues.column_no,
        training_labels.label_id,
        count(*) as count_both
    from cues
    inner join training_labels using (row_no)
    semi join likely using (column_no, label_id)
    group by cues.fold, cues.column_no, training_labels.label_id
),

own_fold_sizes as (
    select
        fold,
        column_no,
        count(*) as count_documents
    from cues
    group by fold, column_no
),

shares as (
    select
        fold_sizes.fold,
        likely.column_no,
        likely.label_id,
        likely.count_both - coalesce(own_fold.count_both, 0) as count_seen,
        count_seen
        / (sizes.count_documents - coalesce(own_fold_sizes.count_documents, 0) + 3) as share
    from likely
    inner join sizes using (column_no)
    cross join fold_sizes
    left join own_fold using (fold, column_no, label_id)
    left join own_fold_sizes using (fold, column_no)
)

select
    shares.fold,
    shares.column_no,
    shares.label_id,
    shares.share::float as share
from shares
inner join label_statistics using (fold, label_id)
inner join fold_sizes using (fold)
cross join least_share
where
    shares.count_seen >= 2
    and shares.share >= least_share.share
    and shares.share >= 4 * label_statistics.count_assigned / fold_sizes.count_documents;
