create or replace view heading_qualifiers as
select
    doc_id,
    descriptor_ui,
    unnest(qualifiers, recursive := true)
from given_headings
where descriptor_ui is not null;

comment on view heading_qualifiers is 'One row per qualifier (subheading) of an assigned heading.';
