create or replace view sections as
select
    document_sections.doc_id,
    document_sections.section_id,
    document_sections.part,
    document_sections.part::varchar as kind,
    record_sections.heading,
    record_sections.category,
    record_sections.path
from document_sections
inner join record_sections using (record_id, section_no);

comment on view sections is 'One row per title, abstract part or body section, in reading order.';
comment on column sections.part is 'title, abstract or body.';
comment on column sections.category is 'The source''s own label: NlmCategory or sec-type.';
