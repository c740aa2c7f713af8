-- MRCONSO repeats a name for each vocabulary that has it. Keep each English, unsuppressed one once.
insert into concept_terms by name
select
    'UMLS' as source,
    cui as concept_id,
    str as term,
    bool_or(ts = 'P' and stt = 'PF' and ispref = 'Y') as is_preferred,
    true as is_synonym,
    false as is_permuted,
    getvariable('first_load_id') + file_no as load_id
from incoming_umls_name
where lat = 'ENG' and suppress = 'N'
group by file_no, cui, str
order by cui, str;

insert into concept_relations by name
select distinct
    'UMLS' as source,
    cui as concept_id,
    'mapped_to' as relation,
    sdui as related_id,
    getvariable('first_load_id') + file_no as load_id
from incoming_umls_name
where sab = 'MSH' and starts_with(sdui, 'D') and suppress = 'N'
order by concept_id, related_id;
