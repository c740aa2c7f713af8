-- A file may list a concept twice.
delete from loaded_concepts
where rowid in (
    select listed.rowid from loaded_concepts as listed
    qualify
        listed.rowid > min(listed.rowid) over (partition by listed.load_id, listed.concept_id)
);

-- A file with most of a thesaurus replaces all of it. A smaller one is an extract, and replaces
-- only its own concepts.
create or replace temp table replaced_concepts as
with loaded as (
    select
        source,
        concept_id,
        load_id
    from concept_terms
    where source not in ('MeSH', 'UMLS')
    union distinct
    select
        vocabulary as source,
        concept_id,
        load_id
    from loaded_concepts
),

sizes as (
    select
        source,
        load_id,
        count(*) as count_concepts
    from loaded
    group by source, load_id
),

outdone as (
    select
        earlier.source,
        earlier.load_id
    from sizes as earlier
    inner join sizes as later on earlier.source = later.source and earlier.load_id < later.load_id
    where later.load_id >= getvariable('first_load_id')
    group by earlier.source, earlier.load_id, later.load_id, later.count_concepts
    having 2 * later.count_concepts > (
        select max(peers.count_concepts) from sizes as peers
        where peers.source = earlier.source
    )
)

select * from loaded
qualify
    load_id < max(load_id) over (partition by source, concept_id)
    or load_id in (select outdone.load_id from outdone);

delete from loaded_concepts using replaced_concepts as replaced
where
    loaded_concepts.load_id = replaced.load_id and loaded_concepts.concept_id = replaced.concept_id;

delete from concept_terms using replaced_concepts as replaced
where concept_terms.load_id = replaced.load_id and concept_terms.concept_id = replaced.concept_id;

delete from concept_relations using replaced_concepts as replaced
where
    concept_relations.load_id = replaced.load_id
    and concept_relations.concept_id = replaced.concept_id;

delete from concept_relations
where source not in ('MeSH', 'UMLS') and relation = 'child';

insert into concept_relations by name
select
    source,
    related_id as concept_id,
    'child' as relation,
    concept_id as related_id,
    load_id
from concept_relations
where source not in ('MeSH', 'UMLS') and relation = 'parent';
