-- Aljaber et al. (2011), section 4.1: a term is one word, and its relatives may be several.
create or replace view related_terms as
with senses as (
    select distinct
        words.term,
        concept_terms.concept_id
    from concept_terms
    inner join words on lower(concept_terms.term) = words.term
    anti join stop_words on words.term = stop_words.term
    where concept_terms.is_synonym
),

links as (
    select
        term,
        concept_id,
        'synonym' as relation
    from senses
    union all
    select
        senses.term,
        concept_relations.related_id as concept_id,
        case concept_relations.relation when 'synonym' then 'synonym' else 'hypernym' end
            as relation
    from senses
    inner join concept_relations using (concept_id)
    where
        concept_relations.relation in ('synonym', 'parent', 'mapped_to')
        and concept_relations.related_id != senses.concept_id
),

phrases as (
    select distinct
        concept_terms.concept_id,
        array_to_string(split_words(concept_terms.term), ' ') as term
    from concept_terms
    semi join links using (concept_id)
    where concept_terms.is_synonym
)

select distinct
    links.term,
    phrases.term as related_term,
    links.relation
from links
inner join phrases using (concept_id)
anti join stop_words on phrases.term = stop_words.term
where phrases.term not in (links.term, '');

comment on view related_terms is
'One row per word and synonym or hypernym of it, in any thesaurus loaded.';
comment on column related_terms.relation is 'What related_term is to term: synonym or hypernym.';
