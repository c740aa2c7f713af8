create or replace macro heading_id(heading) as (
    with names as (
        select
            descriptor_ui,
            unnest([descriptor_ui, name]) as spelling,
            1 as precedence
        from descriptors
        union all
        select
            concept_id as descriptor_ui,
            term as spelling,
            2 as precedence
        from concept_terms
        where source = 'MeSH'
    )

    select
        coalesce(
            arg_min(descriptor_ui, precedence),
            error('no MeSH heading has the id, name or entry term ' || heading)
        )
    from names
    where lower(spelling) = lower(trim(heading))
);

comment on macro heading_id is -- noqa: PRS
'The descriptor_ui of a heading given by id, name or entry term, in any letter case.';
