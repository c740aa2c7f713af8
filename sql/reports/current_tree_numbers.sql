select
    descriptor_ui,
    tree_numbers.tree_number
from tree_numbers
inner join mesh_descriptors using (descriptor_ui)
where mesh_descriptors.is_current;
