-- One row per supplementary concept of the MeSH files, with the descriptors that it maps to.
with mapped as (
    select
        concept_id,
        list_sort(list(related_id)) as descriptor_uis
    from concept_relations
    where source = 'MeSH supplementary' and relation = 'mapped_to'
    group by concept_id
)

select
    concept_id as concept_ui,
    concept_terms.term as name,
    mapped.descriptor_uis
from concept_terms
left join mapped using (concept_id)
where concept_terms.source = 'MeSH supplementary' and concept_terms.is_preferred;
