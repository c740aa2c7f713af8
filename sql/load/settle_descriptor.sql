-- A file with most of the vocabulary is a whole edition, and retires what it lacks.
-- A smaller one is an extract, and only adds and updates.
update mesh_descriptors
set is_current = false
from (
    select
        load_id,
        max(edition) as edition
    from mesh_descriptors
    group by load_id
    having 2 * count(*) > (select count(*) from mesh_descriptors)
) as whole_edition
where coalesce(
    mesh_descriptors.edition < whole_edition.edition,
    mesh_descriptors.load_id < whole_edition.load_id
);

delete from concept_relations
where source = 'MeSH' and relation in ('parent', 'child');

insert into concept_relations by name
with current_positions as (
    select
        tree_numbers.descriptor_ui,
        tree_numbers.tree_number
    from tree_numbers
    inner join mesh_descriptors using (descriptor_ui)
    where mesh_descriptors.is_current
),

links as (
    select distinct
        children.descriptor_ui as child_ui,
        parents.descriptor_ui as parent_ui
    from current_positions as children
    inner join current_positions as parents
        on regexp_extract(children.tree_number, '^(.*)\.', 1) = parents.tree_number
    where children.descriptor_ui != parents.descriptor_ui
)

select
    'MeSH' as source,
    unnest([child_ui, parent_ui]) as concept_id,
    unnest(['parent', 'child']) as relation,
    unnest([parent_ui, child_ui]) as related_id
from links;
