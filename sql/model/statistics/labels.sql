-- One row per descriptor that the model can suggest.
create or replace table labels as
with positions as (
    select
        descriptor_ui,
        min(ascii(tree_number) * 100 + try_cast(tree_number[2:3] as integer)) as tree_branch,
        avg(len(string_split(tree_number, '.'))) as tree_depth,
        bool_or(tree_number like 'B01.050%' or tree_number like 'C22%') as is_of_animals
    from tree_numbers
    group by descriptor_ui
)

select
    (row_number() over (order by descriptors.descriptor_ui) - 1)::integer as label_id,
    descriptors.descriptor_ui,
    descriptors.name,
    descriptors.descriptor_class,
    positions.tree_branch,
    positions.tree_depth::float as tree_depth,
    positions.is_of_animals and descriptors.descriptor_ui != 'D006801' as is_of_animals,
    try_cast(descriptors.descriptor_ui[2:] as integer) as accession_no
from descriptors
left join positions using (descriptor_ui)
where descriptors.is_current;
