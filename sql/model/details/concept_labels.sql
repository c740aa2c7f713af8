-- One row per named concept and label that it maps to.
create or replace table concept_labels as
with mapped as (
    select
        concept_matches.doc_id,
        concept_matches.concept_id,
        concept_matches.in_title,
        unnest(string_split(concept_matches.mapped_to, ' ')) as descriptor_ui,
        (coalesce(count_right, 0) + if(is_shortened or term_length < 6, 0.15, 0.5))
        / (coalesce(count_named, 0) + 1) as share_right
    from concept_matches
    inner join scored_documents using (doc_id)
    left join concept_statistics using (fold, concept_id)
)

select
    mapped.* exclude (descriptor_ui),
    labels.label_id
from mapped
inner join labels using (descriptor_ui);
