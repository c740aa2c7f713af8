create or replace view concept_great_grandparents as
select
    concept_grandparents.doc_id,
    concept_grandparents.part,
    concept_relations.related_id as feature,
    sum(concept_grandparents.value)::integer as value
from concept_grandparents
inner join concept_relations on concept_grandparents.feature = concept_relations.concept_id
where concept_relations.relation = 'parent'
group by concept_grandparents.doc_id, concept_grandparents.part, concept_relations.related_id;

comment on view concept_great_grandparents is
'Great-grandparents of the concepts that the text names.';
