-- One row per name of a label, for resolving the headings that a file gives by name.
-- The preferred name also carries the label's places in the MeSH trees.
create or replace table label_terms as
select
    descriptor_ui,
    name as term,
    true as is_preferred,
    (
        select list(tree_numbers.tree_number order by tree_numbers.tree_number) from tree_numbers
        where tree_numbers.descriptor_ui = labels.descriptor_ui
    ) as tree_numbers
from labels
union all by name
select
    labels.descriptor_ui,
    concept_terms.term,
    false as is_preferred
from concept_terms
inner join labels on concept_terms.concept_id = labels.descriptor_ui
where concept_terms.term != labels.name;
