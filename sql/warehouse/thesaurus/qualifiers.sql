create or replace view qualifiers as
with listed as (
    select * from qualifier_editions
    union all by name
    select distinct
        load_id,
        edition,
        unnest(qualifiers, recursive := true)
    from descriptor_qualifiers
)

select
    qualifier_ui,
    arg_max(name, (coalesce(edition, 0), load_id)) as name,
    arg_max(abbreviation, (coalesce(edition, 0), load_id)) as abbreviation,
    arg_max(scope_note, (coalesce(edition, 0), load_id)) as scope_note,
    arg_max(tree_numbers, (coalesce(edition, 0), load_id)) as tree_numbers,
    max(edition) as edition
from listed
group by qualifier_ui;

comment on view qualifiers is 'One row per MeSH qualifier (subheading) of the MeSH files loaded.';
comment on column qualifiers.abbreviation is 'Two letters, such as DT for drug therapy.';
