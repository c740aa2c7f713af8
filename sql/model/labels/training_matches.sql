-- One row per training document and label that its title or abstract names.
create or replace table training_matches as
select
    training_documents.row_no,
    labels.label_id,
    count(*) > 1 or bool_or(descriptor_matches.part = 'title') as is_strong
from descriptor_matches
inner join training_documents using (doc_id)
inner join labels using (descriptor_ui)
where descriptor_matches.part != 'body'
group by training_documents.row_no, labels.label_id;
