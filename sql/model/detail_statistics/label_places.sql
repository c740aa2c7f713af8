-- One row per label: its first place in the MeSH trees, at three depths, and the qualifiers that
-- MeSH allows with it. That list is null if no file gave any.
create or replace table label_places as
with places as (
    select
        descriptor_ui,
        min(tree_number) as tree_number
    from tree_numbers
    group by descriptor_ui
),

allowed as (
    select
        allowed_qualifiers.descriptor_ui,
        list_sort(list(detail_classes.class_id::tinyint)) as class_ids
    from allowed_qualifiers
    inner join detail_classes using (code)
    group by allowed_qualifiers.descriptor_ui
)

select
    labels.label_id,
    coalesce(ascii(places.tree_number), 0) as category,
    dense_rank() over (order by places.tree_number[:3])::integer as branch_id,
    dense_rank() over (order by places.tree_number[:7])::integer as subbranch_id,
    case
        when labels.descriptor_class is not null and exists (from allowed_qualifiers)
            then coalesce(allowed.class_ids, [])
    end as allowed_ids
from labels
left join places using (descriptor_ui)
left join allowed using (descriptor_ui);
