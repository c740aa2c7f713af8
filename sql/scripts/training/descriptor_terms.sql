-- One row per name of a current descriptor.
select
    descriptor_ui,
    name as term,
    true as is_preferred
from descriptors
where is_current
union all
select
    descriptors.descriptor_ui,
    concept_terms.term,
    false as is_preferred
from concept_terms
inner join descriptors on concept_terms.concept_id = descriptors.descriptor_ui
where descriptors.is_current and concept_terms.term != descriptors.name;
