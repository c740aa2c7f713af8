create or replace view heading_qualifiers as
with given as (
    select
        doc_id,
        descriptor_ui,
        unnest(qualifiers, recursive := true)
    from given_headings
    where descriptor_ui is not null
),

spellings as (
    select
        qualifier_ui,
        unnest([name, abbreviation, qualifier_ui]) as spelling
    from qualifiers
),

known as (
    select
        qualifier_key(spelling) as name_key,
        max(qualifier_ui) as qualifier_ui
    from spellings
    group by all
)

select
    given.doc_id,
    given.descriptor_ui,
    coalesce(given.qualifier_ui, known.qualifier_ui) as qualifier_ui,
    given.name,
    given.is_major
from given
left join known on qualifier_key(given.name) = known.name_key;

comment on view heading_qualifiers is 'One row per qualifier (subheading) of an assigned heading.';
comment on column heading_qualifiers.qualifier_ui is
'Null if the record gives only a name, and no MeSH file loaded has it.';
