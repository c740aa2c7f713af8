-- An MRSTY file replaces all that an earlier one gave.
set variable latest_load_id = (
    select max(load_id) from concept_relations
    where source = 'UMLS' and relation = 'semantic_type'
);

delete from concept_relations
where
    source = 'UMLS'
    and relation = 'semantic_type'
    and load_id < getvariable('latest_load_id');
