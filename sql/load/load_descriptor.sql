-- A descriptor from an older edition never overwrites one from a newer.
create or replace temp table accepted_descriptors as
select
    incoming.row_no,
    incoming.descriptor_ui
from incoming_descriptor as incoming
left join mesh_descriptors as stored using (descriptor_ui)
where not coalesce(incoming.edition < stored.edition, false)
qualify
    row_number() over (
        partition by incoming.descriptor_ui
        order by incoming.edition desc nulls first, incoming.row_no desc
    ) = 1;

delete from mesh_descriptors
where descriptor_ui in (select accepted_descriptors.descriptor_ui from accepted_descriptors);

delete from tree_numbers
where descriptor_ui in (select accepted_descriptors.descriptor_ui from accepted_descriptors);

delete from concept_terms
where
    source = 'MeSH'
    and concept_id in (select accepted_descriptors.descriptor_ui from accepted_descriptors);

insert into mesh_descriptors by name
select
    incoming.descriptor_ui,
    incoming.name,
    incoming.descriptor_class,
    incoming.scope_note,
    incoming.edition,
    true as is_current,
    getvariable('first_load_id') + incoming.file_no as load_id
from incoming_descriptor as incoming
semi join accepted_descriptors using (row_no);

insert into tree_numbers by name
select
    incoming.descriptor_ui,
    unnest(incoming.tree_numbers) as tree_number
from incoming_descriptor as incoming
semi join accepted_descriptors using (row_no);

insert into concept_terms by name
with listed as (
    select
        incoming.descriptor_ui as concept_id,
        incoming.name,
        unnest(
            list_append(
                incoming.terms, { 'term': incoming.name, 'is_synonym': true, 'is_permuted': false }
            ),
            max_depth := 2
        )
    from incoming_descriptor as incoming
    semi join accepted_descriptors using (row_no)
)

select
    'MeSH' as source,
    concept_id,
    term,
    bool_or(term = name) as is_preferred,
    bool_or(is_synonym) as is_synonym,
    bool_and(is_permuted) as is_permuted
from listed
group by concept_id, term
order by concept_id, term;
