insert into concept_relations by name
select distinct
    'UMLS' as source,
    cui as concept_id,
    'semantic_type' as relation,
    sty as related_id,
    getvariable('first_load_id') + file_no as load_id
from incoming_umls_type
order by concept_id, related_id;
