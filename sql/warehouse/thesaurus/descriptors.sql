create or replace view descriptors as
select
    concept_id as descriptor_ui,
    name,
    descriptor_class,
    scope_note,
    edition,
    is_current,
    vocabulary,
    notation
from vocabulary_concepts
where vocabulary = current_vocabulary();

comment on view descriptors is
'One row per concept of the current vocabulary: those of its files, and others that records carry.';
comment on column descriptors.descriptor_class is
'1 topical, 2 publication type, 3 check tag, 4 geographic; null if known only from records.';
comment on column descriptors.is_current is 'False once a later edition has dropped it.';
