create or replace view sections as
select
    document_sections.doc_id,
    document_sections.section_id,
    document_sections.part,
    section_kind(
        record_sections.part,
        record_sections.path,
        record_sections.category,
        rules.patterns,
        rules.kinds
    ) as kind,
    record_sections.heading,
    record_sections.category,
    record_sections.path
from document_sections
inner join record_sections using (record_id, section_no)
cross join ordered_section_rules as rules;

comment on view sections is 'One row per title, abstract part or body section, in reading order.';
comment on column sections.part is 'title, abstract or body.';
comment on column sections.kind is
'title, abstract, or in the body what `section_rules` says: introduction, methods, ... or other.';
comment on column sections.category is 'The source''s own label: NlmCategory or sec-type.';
comment on column sections.path is 'The headings from the outermost section down to this one.';
