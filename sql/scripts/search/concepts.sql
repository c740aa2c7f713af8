-- One row per concept of the vocabulary, with all that a person needs to choose it.
with terms as (
    select
        concept_id as descriptor_ui,
        list(distinct term order by term) filter (where not is_permuted) as entry_terms,
        list(distinct term order by term) filter (where is_permuted) as permuted_terms
    from concept_terms
    where source = current_vocabulary()
    group by concept_id
),

broader as (
    select
        concept_id as descriptor_ui,
        list(distinct related_id order by related_id) as parents
    from concept_relations
    where source = current_vocabulary() and relation = 'parent'
    group by concept_id
),

places as (
    select
        descriptor_ui,
        list(tree_number order by tree_number) as tree_numbers
    from current_tree_numbers
    group by descriptor_ui
),

allowed as (
    select
        descriptor_ui,
        list({ 'ui': qualifier_ui, 'name': name } order by name) as qualifiers
    from allowable_qualifiers
    group by descriptor_ui
)

select
    descriptor_ui,
    descriptors.name,
    descriptors.scope_note,
    descriptors.descriptor_class,
    descriptors.is_current,
    terms.entry_terms,
    terms.permuted_terms,
    broader.parents,
    places.tree_numbers,
    allowed.qualifiers
from descriptors
left join terms using (descriptor_ui)
left join broader using (descriptor_ui)
left join places using (descriptor_ui)
left join allowed using (descriptor_ui);
