-- One row per concept in `parents` and concept at or above it.
with recursive climbs as (
    select distinct
        unnest([descriptor_ui, parent_ui]) as descriptor_ui,
        unnest([descriptor_ui, parent_ui]) as ancestor_ui
    from parents
    union distinct
    select
        climbs.descriptor_ui,
        parents.parent_ui as ancestor_ui
    from climbs
    inner join parents on climbs.ancestor_ui = parents.descriptor_ui
)

select * from climbs;
