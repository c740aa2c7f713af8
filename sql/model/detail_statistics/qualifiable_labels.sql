-- One row per heading of a training document whose record can carry qualifiers.
create or replace table qualifiable_labels as
select
    training_labels.row_no,
    training_labels.fold,
    training_labels.label_id
from training_labels
inner join training_documents using (row_no)
where training_documents.doc_id in (
    select training_details.doc_id from training_details
    where training_details.kind = 'qualifiers' and training_details.code is null
);
