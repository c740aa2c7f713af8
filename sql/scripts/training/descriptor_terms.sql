-- One row per name of a current descriptor. The preferred name carries what else is known of it.
select
    descriptor_ui,
    name as term,
    true as is_preferred,
    vocabulary,
    notation,
    scope_note,
    (
        select list(concept_relations.related_id order by concept_relations.related_id)
        from concept_relations
        where
            concept_relations.concept_id = descriptors.descriptor_ui
            and concept_relations.relation = 'parent'
    ) as parents
from descriptors
where is_current
union all by name
select
    descriptors.descriptor_ui,
    concept_terms.term,
    false as is_preferred
from concept_terms
inner join descriptors on concept_terms.concept_id = descriptors.descriptor_ui
where descriptors.is_current and concept_terms.term != descriptors.name;
