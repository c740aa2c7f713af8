-- An MRREL file replaces all that an earlier one gave.
set variable latest_load_id = (
    select max(load_id) from concept_relations
    where source = 'UMLS' and relation not in ('mapped_to', 'semantic_type')
);

delete from concept_relations
where
    source = 'UMLS'
    and relation not in ('mapped_to', 'semantic_type')
    and load_id < getvariable('latest_load_id');
