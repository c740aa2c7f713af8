-- One row per training document and heading.
create or replace table training_labels as
select
    training_documents.row_no,
    training_documents.fold,
    labels.label_id,
    training_headings.is_major
from training_headings
inner join training_documents using (doc_id)
inner join labels using (descriptor_ui)
order by training_documents.row_no, labels.label_id;
