create or replace macro mesh_profile(doc_ids) as table
    with rolled_up as (
        select distinct
            headings.doc_id,
            coalesce(heading_ancestors.ancestor_ui, descriptor_ui) as descriptor_ui
        from headings
        left join heading_ancestors using (descriptor_ui)
    ),

    marked as (
        select
            doc_id,
            descriptor_ui,
            doc_id in (select unnest(doc_ids)) as is_chosen
        from rolled_up
    ),

    sizes as (
        select
            count(distinct doc_id) filter (where is_chosen) as count_chosen,
            count(distinct doc_id) as count_all
        from marked
    ),

    counted as (
        select
            marked.descriptor_ui,
            count(*) filter (where marked.is_chosen) as count_documents,
            count_documents / sizes.count_chosen as share,
            count(*) / sizes.count_all as background_share
        from marked
        cross join sizes
        group by marked.descriptor_ui, sizes.count_chosen, sizes.count_all
        having count_documents > 0
    )

    select
        descriptor_ui,
        descriptors.name,
        counted.count_documents,
        counted.share,
        counted.background_share,
        counted.share / counted.background_share as lift
    from counted
    inner join descriptors using (descriptor_ui)
    -- By lift alone, any heading of a single paper would come first.
    order by counted.share * ln(lift) desc, descriptors.name asc;

comment on macro table mesh_profile is -- noqa: PRS
'One row per heading of a list of doc_ids, most distinctive first. A paper counts once for each '
'heading at or above its own. Shares are of the indexed papers: those listed, and all.';
