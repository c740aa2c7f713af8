-- A name can be in several vocabularies, so each file's names are looked up in the one that has
-- most of them. If none has half, they are a vocabulary of the user's own.
create or replace temp table file_vocabularies as
with names as (
    select * from open_labels
    where
        not is_uri and name not in (
            select label_meanings.name from label_meanings
            where label_meanings.is_id
        )
),

sizes as (
    select
        collection,
        count(*) as count_labels,
        count(distinct record_id) as count_records,
        avg(looks_like_mesh::integer) >= 0.1 as looks_like_mesh
    from names
    group by collection
),

best as (
    select
        names.collection,
        label_meanings.vocabulary,
        count(*) as count_known
    from names
    inner join label_meanings using (name)
    where label_meanings.is_preferred or not label_meanings.is_in_ontology
    group by names.collection, label_meanings.vocabulary
    qualify row_number() over (
        partition by names.collection
        order by
            count(*) desc,
            count_if(label_meanings.is_exact) desc,
            bool_or(label_meanings.is_in_ontology) asc,
            label_meanings.vocabulary = 'MeSH' asc,
            label_meanings.vocabulary asc
    ) = 1
),

judged as (
    select
        sizes.*,
        coalesce(best.vocabulary, 'MeSH') as vocabulary,
        2 * coalesce(best.count_known, 0) < sizes.count_labels as is_unknown,
        -- In a few records, unknown names may be slips.
        is_unknown and not sizes.looks_like_mesh and (
            sizes.count_records >= 20
            or (best.vocabulary is null and not exists (from mesh_descriptors))
        ) as is_own
    from sizes
    left join best using (collection)
),

like_own as (
    select names.collection
    from names
    group by names.collection
    having 2 * count_if(names.name_key in (
        select own.name_key from names as own
        inner join judged using (collection)
        where judged.is_own
    )) > count(*)
)

select
    collection,
    case
        when looks_like_mesh then 'MeSH'
        when is_own or (is_unknown and collection in (from like_own)) then 'own'
        else vocabulary
    end as vocabulary
from judged;

with chosen as (
    select distinct
        open_labels.load_id,
        file_vocabularies.vocabulary
    from open_labels
    inner join file_vocabularies using (collection)
)

update loads set vocabulary = chosen.vocabulary
from chosen
where loads.load_id = chosen.load_id and loads.vocabulary != chosen.vocabulary;
