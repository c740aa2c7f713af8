create or replace view listed_concepts as
with known as (
    select
        term,
        arg_min(concept_id, (not is_preferred, source, concept_id)) as concept_ui
    from concept_terms
    where
        source in ('MeSH', 'MeSH supplementary')
        and term in (
            select record_concepts.name from record_concepts
            where record_concepts.concept_ui is null
        )
    group by term
)

select
    documents.doc_id,
    coalesce(record_concepts.concept_ui, known.concept_ui) as concept_ui,
    record_concepts.name,
    record_concepts.kind
from documents
inner join record_concepts on documents.headings_record_id = record_concepts.record_id
left join known on record_concepts.name = known.term;

comment on view listed_concepts is
'One row per substance or supplementary concept that indexers listed for a document.';
comment on column listed_concepts.concept_ui is
'C... for a supplementary concept, D... for a descriptor. Null for a name in no MeSH file loaded.';
comment on column listed_concepts.kind is
'Chemical, Disease, Protocol, Organism and so on. MEDLINE text says only Chemical or Other.';
