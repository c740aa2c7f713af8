-- One row per label and broader one, up to four steps above it.
create or replace table label_relatives as
with recursive parents as (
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
    union
    select
        ancestors.label_id,
        above.relative_id,
        ancestors.distance + 1 as distance
    from ancestors
    inner join parents as above on ancestors.relative_id = above.label_id
    where ancestors.distance < 4 and ancestors.label_id != above.relative_id
)

select
    label_id,
    relative_id,
    min(distance)::tinyint as distance
from ancestors
group by label_id, relative_id;
