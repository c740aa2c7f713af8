-- One row per document and concept that it names: the input of the concepts' ranker.
create or replace view concept_signals as
with mapped as (
    select
        doc_id,
        concept_id,
        max(finalists.first_score) as best_mapped_score,
        avg(coalesce(finalists.first_score, 0))::float as mean_mapped_score,
        count(*)::float as count_mapped
    from concept_labels
    left join finalists using (doc_id, label_id)
    group by doc_id, concept_id
),

-- A protein has a concept for each species.
species as (
    select
        finalists.doc_id,
        case labels.descriptor_ui
            when 'D006801' then 'human' when 'D051379' then 'mouse' else 'rat'
        end as species,
        finalists.first_score as species_score
    from finalists
    inner join labels using (label_id)
    where labels.descriptor_ui in ('D006801', 'D051379', 'D051381')
)

select
    named.* exclude (mapped_to, only_fold),
    mapped.* exclude (doc_id, concept_id),
    concept_statistics.count_named,
    concept_statistics.count_right,
    neighbourhoods.expected_year,
    scored_documents.year,
    if(regexp_matches(named.name, ', (human|mouse|rat)$'), coalesce(species.species_score, 0), null)
        as species_score,
    (concept_statistics.count_right + 0.3) / (concept_statistics.count_named + 1) as share_right,
    try_cast(named.concept_ui[2:] as integer) as accession_no,
    count(*) over (partition by named.doc_id) as count_concepts,
    named.uses / max(named.uses) over (partition by named.doc_id) as share_of_uses,
    -- A name that is a part of a longer one, such as "interleukin-1" of "interleukin-1 receptor".
    max(named.term_length) over (partition by named.doc_id, named.first_place) - named.term_length
        as longer_by
from concept_matches as named
inner join scored_documents using (doc_id)
left join neighbourhoods using (doc_id)
left join concept_statistics using (fold, concept_id)
left join mapped using (doc_id, concept_id)
left join species
    on named.doc_id = species.doc_id and ends_with(named.name, ', ' || species.species)
where named.only_fold is distinct from scored_documents.fold;
