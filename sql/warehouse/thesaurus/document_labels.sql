create or replace view document_labels as
select
    doc_id,
    vocabulary,
    concept_id,
    bool_or(is_major) as is_major
from given_labels
where concept_id is not null
group by doc_id, vocabulary, concept_id;

comment on view document_labels is 'One row per concept of any vocabulary that a document carries.';
