-- Lists the labels that are not MeSH ids, and the concepts that each could stand for.
create or replace temp table open_labels as
with files as (
    -- A folder of texts counts as one file.
    select
        records.load_id,
        case
            when count(*) = 1 and regexp_matches(loads.path, '\.(txt|json)$', 'i')
                then parse_dirpath(loads.path)
            else loads.path
        end as collection
    from records
    inner join loads using (load_id)
    where records.has_headings
    group by records.load_id, loads.path
)

select
    records.load_id,
    files.collection,
    record_headings.record_id,
    coalesce(record_headings.descriptor_ui, record_headings.name) as name,
    rtrim(lower(coalesce(record_headings.descriptor_ui, record_headings.name)), '.') as name_key,
    record_headings.descriptor_ui is not null as is_uri,
    records.source_kind = 'medline' or len(record_headings.qualifiers) > 0 as looks_like_mesh
from record_headings
inner join records using (record_id)
inner join files using (load_id)
where
    record_headings.vocabulary is null
    and contains(coalesce(record_headings.descriptor_ui, ':'), ':');

create or replace temp table label_meanings as
with known_names as (
    select
        defined_concepts.vocabulary,
        defined_concepts.concept_id,
        concept_terms.term as name,
        -- A retired heading's name often lives on as a term of the heading that replaced it.
        case
            when not defined_concepts.is_current then 3
            when concept_terms.is_preferred then 1
            else 2
        end as precedence
    from concept_terms
    inner join defined_concepts
        on
            concept_terms.source = defined_concepts.vocabulary
            and concept_terms.concept_id = defined_concepts.concept_id
    union all
    select
        vocabulary,
        coalesce(replaced_by, concept_id) as concept_id,
        unnest([
            if(contains(concept_id, ':'), concept_id, null),
            regexp_replace(concept_id, '^(\w+):(\w+)$', 'http://purl.obolibrary.org/obo/\1_\2'),
            notation,
            name
        ]) as name,
        unnest([0, if(contains(concept_id, ':'), 0, 3), 3, 3]) as precedence
    from loaded_concepts
    union all
    select distinct
        'MeSH' as vocabulary,
        descriptor_ui as concept_id,
        name,
        4 as precedence
    from record_headings
    where name is not null and not contains(descriptor_ui, ':')
),

given as (
    select distinct
        name,
        name_key
    from open_labels
)

select
    given.name,
    known_names.vocabulary,
    arg_min(
        known_names.concept_id,
        (known_names.precedence, known_names.name != given.name, known_names.concept_id)
    ) as concept_id,
    min(known_names.precedence) = 0 as is_id,
    min(known_names.precedence) = 1 as is_preferred,
    -- An ontology may be there for its synonyms alone.
    bool_or(regexp_full_match(known_names.concept_id, '\w+:\w+')) as is_in_ontology,
    bool_or(known_names.name = given.name and known_names.precedence = 1) as is_exact
from given
inner join known_names on given.name_key = rtrim(lower(known_names.name), '.')
group by given.name, known_names.vocabulary;
