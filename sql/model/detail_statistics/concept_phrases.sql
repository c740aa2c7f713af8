-- One row per concept and spelling, in the order of the key of its rarest stem. So the few that
-- a text may hold are found without reading the rest.
create or replace table concept_phrases as
with keys as (
    select
        word,
        text_number(stem) as stem_key
    from rarest_stems
)

select
    rarest.stem_key,
    next_rarest.stem_key as second_key,
    concept_spellings.concept_id,
    concept_spellings.term,
    concept_spellings.is_preferred,
    concept_spellings.is_shortened
from concept_spellings
inner join rarest_words using (spelling_no)
inner join keys as rarest on rarest_words.words[1] = rarest.word
inner join keys as next_rarest on rarest_words.words[-1] = next_rarest.word
order by rarest.stem_key, concept_spellings.concept_id, concept_spellings.term;
