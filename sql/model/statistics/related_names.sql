-- One row per fold, label and other label's name of the same stem that indexers take for it, as
-- they take "karyotype" for Karyotyping. Counts under three could give away one text.
create or replace table related_names as
select
    visible_folds.fold,
    stem_words.label_id,
    stem_words.word_key
from stem_words
inner join training_documents using (doc_id)
left join training_labels using (row_no, label_id)
inner join visible_folds on training_documents.fold = visible_folds.seen_fold
where stem_words.is_a_name and not stem_words.is_misleading
group by visible_folds.fold, stem_words.label_id, stem_words.word_key
having count(training_labels.row_no) >= greatest(3, 0.15 * count(*));
