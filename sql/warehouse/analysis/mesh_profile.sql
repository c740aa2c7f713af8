create or replace macro mesh_profile(doc_ids, roll_up := false) as table
    with given as (
        select unnest(doc_ids) as doc_id
    ),

    absent as (
        select list(distinct doc_id order by doc_id) as ids from given
        anti join documents using (doc_id)
        where doc_id is not null
    ),

    carried as (
        select distinct
            headings.doc_id,
            coalesce(heading_ancestors.ancestor_ui, headings.descriptor_ui) as descriptor_ui
        from headings
        left join heading_ancestors
            on headings.descriptor_ui = heading_ancestors.descriptor_ui and roll_up
    ),

    marked as (
        select
            doc_id,
            descriptor_ui,
            doc_id in (select given.doc_id from given) as is_chosen
        from carried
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
    ),

    named as (
        select
            descriptor_ui,
            descriptors.name,
            counted.count_documents,
            counted.share,
            counted.background_share,
            counted.share / counted.background_share as lift
        from counted
        inner join descriptors using (descriptor_ui)
        -- A branch of its own, so that it is checked even if no paper is found.
        union all by name
        select null as name from absent
        where
            case
                when ids is not null
                    then error(
                        'not in the warehouse: ' || array_to_string(ids[:10], ', ')
                        || case when len(ids) > 10 then ' and more' else '' end
                        || '; load these papers, or leave them out'
                    )
            end
    )

    select * from named
    -- By lift alone, any heading of a single paper would come first.
    order by share * ln(lift) desc, name asc;

comment on macro table mesh_profile is -- noqa: PRS
'One row per heading that a list of doc_ids carry, most distinctive first. With `roll_up`, a paper '
'also counts for each heading above its own. Shares are of the indexed papers: those listed, and '
'all. An id that is not in the warehouse is an error.';
