create or replace view concept_parents as
select
    concept_ids.doc_id,
    concept_ids.part,
    concept_relations.related_id as feature,
    sum(concept_ids.value)::integer as value
from concept_ids
inner join concept_relations on concept_ids.feature = concept_relations.concept_id
where concept_relations.relation = 'parent'
group by concept_ids.doc_id, concept_ids.part, concept_relations.related_id;

comment on view concept_parents is 'Parents of the concepts that the text names.';
