-- One row: what this warehouse calls the vocabulary of `model_terms`, which the model calls $1.
-- A vocabulary is named after its file, so it is known by its concepts.
with shared as (
    select
        vocabulary,
        count(*) as count_concepts
    from vocabulary_concepts
    where lower(concept_id) in (select lower(model_terms.descriptor_ui) from model_terms)
    group by vocabulary
)

select coalesce(arg_max(vocabulary, (count_concepts, vocabulary = $1)), $1) as vocabulary
from shared;
