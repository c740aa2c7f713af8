-- By tree number, as PubMed explodes a heading. The links between descriptors hold a cycle.
create or replace view heading_ancestors as
with climbs as (
    select
        descriptor_ui,
        string_split(tree_number, '.') as steps,
        unnest(range(len(steps))) as steps_up
    from current_tree_numbers
),

prefixes as (
    select
        descriptor_ui,
        steps_up,
        array_to_string(list_slice(steps, 1, len(steps) - steps_up), '.') as tree_number
    from climbs
)

select
    prefixes.descriptor_ui,
    above.descriptor_ui as ancestor_ui,
    min(prefixes.steps_up)::integer as distance
from prefixes
inner join current_tree_numbers as above using (tree_number)
group by prefixes.descriptor_ui, above.descriptor_ui;

comment on view heading_ancestors is
'One row per descriptor in the MeSH trees and descriptor at or above it.';
comment on column heading_ancestors.distance is '0 for the descriptor itself, 1 for a parent.';
