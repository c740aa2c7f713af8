-- Gives an empty warehouse the vocabulary that a model knows.
insert into mesh_descriptors by name
select
    descriptor_ui,
    term as name,
    1 as descriptor_class,
    true as is_current,
    0 as load_id
from model_terms
where is_preferred and vocabulary = 'MeSH';

insert into loaded_concepts by name
select
    vocabulary,
    descriptor_ui as concept_id,
    term as name,
    true as is_current,
    0 as load_id
from model_terms
where is_preferred and vocabulary != 'MeSH';

insert into concept_terms by name
select
    vocabulary as source,
    descriptor_ui as concept_id,
    term,
    is_preferred,
    true as is_synonym,
    false as is_permuted
from model_terms;
