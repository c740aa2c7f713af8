-- The signals $1 of the documents outside the fold $2, and whether each row is right.
select
    signals.*,
    training_labels.row_no is not null as is_right
from query_table($1) as signals
inner join training_documents using (doc_id)
left join training_labels using (row_no, label_id)
where training_documents.fold != $2
order by signals.doc_id, signals.label_id;
