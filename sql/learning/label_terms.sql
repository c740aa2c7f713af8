-- One row per name of a label, for resolving the headings that a file gives by name.
create or replace table label_terms as
select
    descriptor_ui,
    name as term,
    true as is_preferred
from labels
union all
select
    labels.descriptor_ui,
    concept_terms.term,
    false as is_preferred
from concept_terms
inner join labels on concept_terms.concept_id = labels.descriptor_ui
where concept_terms.term != labels.name;
