-- One row per pair of labels that are close in the MeSH trees: what `relative_id` is to `label_id`.
create or replace table label_relatives as
with parents as (
    select
        child.label_id,
        parent.label_id as relative_id
    from concept_relations
    inner join labels as child on concept_relations.concept_id = child.descriptor_ui
    inner join labels as parent on concept_relations.related_id = parent.descriptor_ui
    where concept_relations.relation = 'parent'
),

ancestors as (
    select
        label_id,
        relative_id,
        1 as distance
    from parents
    union all
    select
        parents.label_id,
        above.relative_id,
        2 as distance
    from parents
    inner join parents as above on parents.relative_id = above.label_id
    where parents.label_id != above.relative_id
)

select
    label_id,
    relative_id,
    min(distance)::tinyint as distance
from ancestors
group by label_id, relative_id;
