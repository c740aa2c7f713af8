create or replace view vocabulary_concepts as
select * from defined_concepts
union all by name
select
    given_labels.vocabulary,
    given_labels.concept_id,
    best_name(given_labels.concept_id, given_labels.name) as name,
    true as is_current
from given_labels
anti join defined_concepts using (vocabulary, concept_id)
where given_labels.concept_id is not null
group by given_labels.vocabulary, given_labels.concept_id;

comment on view vocabulary_concepts is
'One row per concept of any vocabulary: those of its files, and any other that a record carries.';
comment on column vocabulary_concepts.concept_id is
'A MeSH id, a URI or an OBO id. A label that has only a name is its own id.';
