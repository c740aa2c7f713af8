-- The records of a user's files, in the shape of `given_documents`. They are not stored.
with listed as (
    select
        row_no,
        unnest(headings, max_depth := 2)
    from incoming_record
),

-- PubMed's own export gives headings by name alone.
named as (
    select
        lower(name) as spelling,
        arg_max(descriptor_ui, (is_current, descriptor_ui)) as descriptor_ui
    from descriptors
    where lower(name) in (select lower(listed.name) from listed)
    group by spelling
),

assigned as (
    select
        listed.row_no,
        list({
            'descriptor_ui': coalesce(
                listed.descriptor_ui, named.descriptor_ui, lower(listed.name)
            ),
            'name': coalesce(defined_concepts.name, listed.name, listed.descriptor_ui),
            'is_major': listed.is_major,
            'qualifiers': listed.qualifiers
        }) as headings
    from listed
    left join named on lower(listed.name) = named.spelling
    left join defined_concepts
        on
            coalesce(listed.descriptor_ui, named.descriptor_ui) = defined_concepts.concept_id
            and defined_concepts.vocabulary = current_vocabulary()
    group by listed.row_no
)

select
    coalesce(given.pmid::varchar, given.own_id, given.doi, given.pmcid) as id,
    given.pmid,
    given.doi,
    title_of(given.sections) as title,
    abstract_of(given.sections) as abstract,
    given.year,
    given.journal,
    coalesce(assigned.headings, []) as headings
from incoming_record as given
left join assigned using (row_no)
order by row_no;
