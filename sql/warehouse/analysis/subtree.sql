create or replace macro subtree(heading) as table
    with top as (
        select heading_id(heading) as descriptor_ui
    ),

    below as (
        select
            descriptor_ui,
            0 as distance
        from top
        union distinct
        select
            heading_ancestors.descriptor_ui,
            heading_ancestors.distance
        from heading_ancestors
        inner join top on heading_ancestors.ancestor_ui = top.descriptor_ui
    )

    select
        descriptor_ui,
        descriptors.name,
        below.distance
    from below
    inner join descriptors using (descriptor_ui)
    order by below.distance, descriptors.name;

comment on macro table subtree is -- noqa: PRS
'One row per descriptor at or under a heading, with its distance from it.';
