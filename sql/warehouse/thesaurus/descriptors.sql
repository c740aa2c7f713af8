create or replace view descriptors as
select
    descriptor_ui,
    name,
    descriptor_class,
    scope_note,
    edition,
    is_current
from mesh_descriptors
union all by name
select
    given_headings.descriptor_ui,
    coalesce(min(given_headings.name), given_headings.descriptor_ui) as name,
    true as is_current
from given_headings
anti join mesh_descriptors using (descriptor_ui)
where given_headings.descriptor_ui is not null
group by given_headings.descriptor_ui;

comment on view descriptors is
'One row per MeSH descriptor: those of the MeSH files, and any other that a record carries.';
comment on column descriptors.descriptor_class is
'1 topical, 2 publication type, 3 check tag, 4 geographic; null if known only from records.';
comment on column descriptors.is_current is 'False once a later edition has dropped it.';
