-- The words of the terms outside MeSH that a text may name, where `words` lacks them.
with names as (
    select term as name from concept_terms
    where source in (select loaded_concepts.vocabulary from loaded_concepts)
    union all
    select name from heading_names
    where descriptor_ui is not null and not contains(name, '://')
    union all
    select distinct name from record_headings
    where record_id >= getvariable('first_record_id') and contains(descriptor_ui, ':')
),

pieces as (
    select distinct unnest(string_split(name, ' ')) as piece from names
),

terms as (
    select distinct unnest(split_words(piece)) as term from pieces
)

select term from terms
anti join words using (term)
order by term;
