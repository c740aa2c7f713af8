-- An MRCONSO file replaces all that an earlier one gave.
set variable latest_load_id = (
    select max(load_id) from concept_terms
    where source = 'UMLS'
);

delete from concept_terms
where source = 'UMLS' and load_id < getvariable('latest_load_id');

delete from concept_relations
where source = 'UMLS' and relation = 'mapped_to' and load_id < getvariable('latest_load_id');
