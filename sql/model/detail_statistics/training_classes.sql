-- One row per training document and class, with the label that a qualifier belongs to.
create or replace table training_classes as
select distinct
    detail_classes.kind,
    training_documents.row_no,
    training_documents.fold,
    detail_classes.class_id,
    labels.label_id
from training_details
inner join training_documents using (doc_id)
inner join detail_classes using (kind, code)
left join labels using (descriptor_ui)
where labels.label_id is not null or training_details.descriptor_ui is null;
