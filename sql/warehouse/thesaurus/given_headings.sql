create or replace view given_headings as
select
    doc_id,
    name,
    is_major,
    qualifiers,
    concept_id as descriptor_ui
from given_labels
where vocabulary = current_vocabulary();

comment on view given_headings is
'One row per heading as the source wrote it, with a null id where the name is unresolved.';
