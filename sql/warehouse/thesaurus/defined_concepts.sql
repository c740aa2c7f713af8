create or replace view defined_concepts as
select
    'MeSH' as vocabulary,
    descriptor_ui as concept_id,
    name,
    null::varchar as notation,
    scope_note,
    is_current,
    descriptor_class,
    edition
from mesh_descriptors
union all by name
select
    vocabulary,
    concept_id,
    name,
    notation,
    scope_note,
    is_current,
    1 as descriptor_class
from loaded_concepts;

comment on view defined_concepts is
'One row per concept that a vocabulary''s file defines. Query `vocabulary_concepts` instead.';
