-- What indexers gave the selected documents besides headings: one row per major topic, qualifier
-- of a heading, publication type and supplementary concept. `code` identifies it across sources.
-- A row without a code says that the document's record can carry that kind, so that what it lacks
-- is truly absent.
with given as (
    select
        doc_id,
        descriptor_ui,
        is_major,
        len(qualifiers) > 0 as is_qualified
    from given_headings
    semi join selected_documents using (doc_id)
    where regexp_full_match(descriptor_ui, 'D\d+')
),

substances as (
    select distinct descriptor_ui from tree_numbers
    where tree_number like 'D%'
),

summaries as (
    select
        given.doc_id,
        bool_or(given.is_major) as has_major,
        bool_or(given.is_qualified) as has_qualifiers,
        count(substances.descriptor_ui) > 0 as has_substances
    from given
    left join substances using (descriptor_ui)
    group by given.doc_id
),

sources as (
    select
        summaries.*,
        documents.publication_types,
        records.source_kind = 'medline' as is_medline,
        records.record_id in (select record_concepts.record_id from record_concepts) as has_list,
        -- About a tenth of MEDLINE's records have no qualifier.
        avg(summaries.has_qualifiers::integer) over (partition by records.load_id) >= 0.75
            as file_has_qualifiers
    from summaries
    inner join documents using (doc_id)
    inner join records on documents.headings_record_id = records.record_id
),

listed_types as (
    select
        doc_id,
        is_medline,
        unnest(publication_types) as name
    from sources
),

-- Other sources have types of their own, such as "research-article".
mesh_types as (
    select
        listed_types.doc_id,
        mesh_descriptors.descriptor_ui as ui,
        listed_types.name
    from listed_types
    left join mesh_descriptors
        on listed_types.name = mesh_descriptors.name and mesh_descriptors.descriptor_class = 2
    where listed_types.is_medline or mesh_descriptors.descriptor_ui is not null
),

named_qualifiers as (
    select
        heading_qualifiers.doc_id,
        heading_qualifiers.descriptor_ui,
        heading_qualifiers.qualifier_ui as ui,
        coalesce(qualifiers.name, heading_qualifiers.name) as name
    from heading_qualifiers
    semi join sources using (doc_id)
    left join qualifiers using (qualifier_ui)
),

details as (
    select
        doc_id,
        'major' as kind,
        descriptor_ui,
        '*' as code
    from given
    where is_major
    union all by name
    select
        *,
        'qualifiers' as kind,
        qualifier_key(name) as code
    from named_qualifiers
    union all by name
    select
        *,
        'publication_types' as kind,
        name as code
    from mesh_types
    -- No text says where it appeared, in what language it first stood, or who paid for it.
    where name not in ('Journal Article', 'English Abstract') and name not like 'Research Support%'
    union all by name
    select
        doc_id,
        'concepts' as kind,
        concept_ui as code,
        concept_ui as ui,
        name
    from listed_concepts
    semi join sources using (doc_id)
    where concept_ui like 'C%'
),

carried as (
    select
        doc_id,
        unnest(['major', 'qualifiers', 'publication_types', 'concepts']) as kind,
        unnest([
            has_major,
            has_qualifiers or file_has_qualifiers,
            doc_id in (select mesh_types.doc_id from mesh_types),
            -- MEDLINE lists each substance among the headings, so only an export lacks the list.
            has_list or is_medline and not has_substances
        ]) as is_carried
    from sources
)

select distinct * from details
union all by name
select
    doc_id,
    kind
from carried
where is_carried;
