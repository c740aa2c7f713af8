create or replace view concept_grandparents as
select
    concept_parents.doc_id,
    concept_parents.part,
    concept_relations.related_id as feature,
    sum(concept_parents.value)::integer as value
from concept_parents
inner join concept_relations on concept_parents.feature = concept_relations.concept_id
where concept_relations.relation = 'parent'
group by concept_parents.doc_id, concept_parents.part, concept_relations.related_id;

comment on view concept_grandparents is 'Grandparents of the concepts that the text names.';
