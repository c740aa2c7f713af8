create or replace view given_headings as
select
    documents.doc_id,
    record_headings.name,
    record_headings.is_major,
    record_headings.qualifiers,
    coalesce(record_headings.descriptor_ui, heading_names.descriptor_ui) as descriptor_ui
from documents
inner join record_headings on documents.headings_record_id = record_headings.record_id
left join heading_names on record_headings.name = heading_names.name;

comment on view given_headings is
'One row per heading as the source wrote it, with a null id where the name is unresolved.';
