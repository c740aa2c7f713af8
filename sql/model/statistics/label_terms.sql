-- One row per name of a label, for resolving the headings that a file gives by name.
-- The preferred name also carries what else is known of the label.
create or replace table label_terms as
select
    labels.descriptor_ui,
    labels.name as term,
    true as is_preferred,
    descriptors.vocabulary,
    descriptors.notation,
    descriptors.scope_note,
    (
        select list(tree_numbers.tree_number order by tree_numbers.tree_number) from tree_numbers
        where tree_numbers.descriptor_ui = labels.descriptor_ui
    ) as tree_numbers,
    (
        select list(concept_relations.related_id order by concept_relations.related_id)
        from concept_relations
        where
            concept_relations.concept_id = labels.descriptor_ui
            and concept_relations.relation = 'parent'
    ) as parents
from labels
inner join descriptors on labels.descriptor_ui = descriptors.descriptor_ui
union all by name
select
    labels.descriptor_ui,
    concept_terms.term,
    false as is_preferred
from concept_terms
inner join labels on concept_terms.concept_id = labels.descriptor_ui
where concept_terms.term != labels.name;
