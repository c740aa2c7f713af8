-- A phrase is the bag of a term's stems, so "Infarction, Myocardial" needs no turning round.
-- Its key is the sum of the stems' keys, which is the same in any order.
create or replace view descriptor_phrases as
with names as (
    select
        concept_terms.concept_id as descriptor_ui,
        concept_terms.term as name,
        concept_terms.is_preferred,
        concept_terms.is_synonym
    from concept_terms
    inner join descriptors on concept_terms.concept_id = descriptors.descriptor_ui
    where concept_terms.source = descriptors.vocabulary and descriptors.is_current
    union all
    select
        descriptor_ui,
        name,
        true as is_preferred,
        true as is_synonym
    from descriptors
    where descriptor_class is null and not regexp_matches(name, '^D\d+$|^\S+:\S+$')
),

name_words as (
    select
        descriptor_ui,
        name,
        is_preferred,
        is_synonym,
        unnest(split_words(name)) as term
    from names
),

phrases as (
    select
        name_words.descriptor_ui,
        name_words.name,
        name_words.is_preferred,
        name_words.is_synonym,
        sum(words.stem_key)::bigint as phrase_key,
        list(words.stem_key) as stem_keys,
        regexp_full_match(name_words.name, '[A-Z]{2,}s?') as is_acronym
    from name_words
    inner join words using (term)
    where not is_linking_word(name_words.term)
    group by
        name_words.descriptor_ui, name_words.name, name_words.is_preferred, name_words.is_synonym
    having count(*) <= 6
)

select
    descriptor_ui,
    phrase_key,
    list_sort(any_value(stem_keys)) as stem_keys,
    bool_or(is_preferred) as is_preferred,
    bool_or(is_synonym) as is_synonym,
    case when bool_and(is_acronym) then min(name) end as acronym
from phrases
group by descriptor_ui, phrase_key;

comment on view descriptor_phrases is
'One row per descriptor and distinct bag of up to six stems among its terms.';
comment on column descriptor_phrases.acronym is 'Set if the phrase matches only in these capitals.';
