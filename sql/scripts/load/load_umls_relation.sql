-- REL says what CUI2 is to CUI1, and MRREL already has each link both ways.
insert into concept_relations by name
with named as (
    select
        file_no,
        cui1,
        cui2,
        case
            when rel in ('PAR', 'RB') then 'parent'
            when rel in ('CHD', 'RN') then 'child'
            when rel = 'SY' then 'synonym'
            when rel in ('RO', 'RQ', 'RL') then 'related'
        end as relation
    from incoming_umls_relation
    where suppress = 'N' and cui1 != cui2
)

select distinct
    'UMLS' as source,
    cui1 as concept_id,
    relation,
    cui2 as related_id,
    getvariable('first_load_id') + file_no as load_id
from named
where relation is not null
order by concept_id, relation, related_id;
