insert into loaded_concepts by name
select
    source as vocabulary,
    concept_id,
    name,
    notation,
    scope_note,
    is_current,
    replaced_by,
    translations,
    getvariable('first_load_id') + file_no as load_id
from incoming_concept
where source != 'MeSH supplementary';

insert into concept_terms by name
with listed as (
    select
        file_no,
        source,
        concept_id,
        name,
        unnest(
            list_append(terms, { 'term': name, 'is_synonym': true, 'is_permuted': false }),
            max_depth := 2
        )
    from incoming_concept
    where is_current
)

select
    source,
    concept_id,
    term,
    bool_or(term = name) as is_preferred,
    bool_or(is_synonym) as is_synonym,
    bool_and(is_permuted) as is_permuted,
    getvariable('first_load_id') + file_no as load_id
from listed
group by file_no, source, concept_id, term
order by concept_id, term;

insert into concept_relations by name
select distinct
    source,
    concept_id,
    getvariable('first_load_id') + file_no as load_id,
    unnest(links, max_depth := 2)
from incoming_concept
where is_current;
