-- One row per fold, word near a heading's mention, and qualifier that the word speaks for.
-- Only documents with a PMID count, so that no word of a private one is kept.
create or replace table qualifier_cues as
with seen as (
    select
        qualifiable_labels.row_no,
        qualifiable_labels.fold,
        qualifiable_labels.label_id,
        near_words.cue_key
    from near_words
    inner join training_documents using (doc_id)
    inner join qualifiable_labels using (row_no, label_id)
    where training_documents.pmid is not null
),

uses as (
    select
        fold,
        cue_key,
        count(*) as count_uses
    from seen
    group by fold, cue_key
    qualify sum(count(*)) over (partition by cue_key) >= 5
),

pairs as (
    select
        seen.fold,
        seen.cue_key,
        training_classes.class_id,
        count(*) as count_paired
    from seen
    inner join training_classes using (row_no, label_id)
    semi join uses using (cue_key)
    group by seen.fold, seen.cue_key, training_classes.class_id
    qualify sum(count(*)) over (partition by seen.cue_key, training_classes.class_id) >= 3
),

visible_uses as (
    select
        visible_folds.fold,
        uses.cue_key,
        sum(uses.count_uses) as count_uses
    from uses
    inner join visible_folds on uses.fold = visible_folds.seen_fold
    group by visible_folds.fold, uses.cue_key
    having sum(uses.count_uses) >= 5
),

visible_pairs as (
    select
        visible_folds.fold,
        pairs.cue_key,
        pairs.class_id,
        sum(pairs.count_paired) as count_paired
    from pairs
    inner join visible_folds on pairs.fold = visible_folds.seen_fold
    group by visible_folds.fold, pairs.cue_key, pairs.class_id
    having sum(pairs.count_paired) >= 3
)

select
    fold,
    cue_key,
    class_id,
    (count_paired / (count_uses + 8))::float as share
from visible_pairs
inner join visible_uses using (fold, cue_key)
where share >= 0.03;
