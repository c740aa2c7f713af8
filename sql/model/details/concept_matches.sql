-- One row per document and supplementary concept that its title or abstract names.
create or replace table concept_matches as
with texts as materialized (
    select
        doc_id,
        concat(title, ' ', abstract) as text,
        padded_words(title) as title_words,
        title_words || padded_words(abstract) as words
    from documents
),

phrases as materialized (
    select
        *,
        padded_words(term) as phrase
    from possible_concepts
),

present as materialized (
    select phrases.* from phrases
    inner join texts using (doc_id)
    where contains(texts.words, phrases.phrase)
),

found as (
    select
        possible.*,
        instr(texts.words, phrase) as first_place,
        contains(texts.title_words, phrase) as in_title,
        (length(texts.words) - length(replace(texts.words, phrase, ''))) / length(phrase) as uses,
        contains(texts.text, possible.term) as is_written_alike,
        contains(texts.text, upper(possible.term)) as is_in_capitals,
        contains(texts.text, lower(possible.term))
        or contains(texts.text, upper(possible.term[1]) || lower(possible.term[2:])) as is_plain,
        contains(texts.words, padded_words(regexp_extract(possible.name, ', (.*)', 1)))
            as has_rest_of_name
    from present as possible
    inner join texts using (doc_id)
),

-- "CAT" and "mTOR" name genes, but "cat" does not.
kept as (
    select
        *,
        count(*) over (partition by doc_id, phrase) as count_rivals
    from found
    where
        is_written_alike or is_in_capitals or not is_plain
        or length(term) > 6 or regexp_matches(term, '\d')
)

select
    doc_id,
    concept_id,
    concept_ui,
    name,
    mapped_to,
    any_value(only_fold) as only_fold,
    max((length(term), term))[2] as term,
    max(length(term))::float as term_length,
    bool_or(regexp_matches(term, '\d')) as has_digit,
    bool_or(term = lower(term)) as is_lower_case,
    bool_or(is_preferred) as is_preferred,
    bool_and(is_shortened) as is_shortened,
    bool_or(in_title) as in_title,
    bool_or(is_written_alike) as is_written_alike,
    bool_or(is_in_capitals) as is_in_capitals,
    bool_and(is_plain) as is_plain,
    bool_or(has_rest_of_name) as has_rest_of_name,
    sum(uses)::float as uses,
    count(*)::float as count_terms,
    min(first_place)::float as first_place,
    min(count_rivals)::float as count_rivals
from kept
group by doc_id, concept_id, concept_ui, name, mapped_to;
