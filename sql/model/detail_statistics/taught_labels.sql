-- `likely_labels` in training: the right finalists, from which the rankers learn, and for the
-- held-out fold all that may be suggested. No signal may depend on which rows are here.
create or replace table taught_labels as
select
    finalists.doc_id,
    finalists.label_id
from finalists
inner join training_documents using (doc_id)
left join training_labels using (row_no, label_id)
where training_labels.row_no is not null or finalists.fold = 0 and finalists.first_score >= 0.03;
