create or replace view current_tree_numbers as
select
    descriptor_ui,
    tree_numbers.tree_number
from tree_numbers
inner join mesh_descriptors using (descriptor_ui)
where mesh_descriptors.is_current;

comment on view current_tree_numbers is
'One row per position in the MeSH trees of a descriptor that the latest edition has.';
