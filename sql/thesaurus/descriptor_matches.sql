create or replace view descriptor_matches as
with found as (
    select
        word_runs.doc_id,
        word_runs.paragraph_id,
        word_runs.part,
        word_runs.position,
        word_runs.word_no,
        word_runs.count_words,
        word_runs.phrase_key,
        descriptor_phrases.descriptor_ui,
        descriptor_phrases.is_preferred,
        descriptor_phrases.is_synonym,
        descriptor_phrases.acronym
    from word_runs
    inner join descriptor_phrases using (phrase_key)
),

-- An acronym matches only in capitals. The word itself is slow to get, so it is the last resort.
lower_case_acronyms as (
    select
        found.doc_id,
        found.position,
        found.acronym
    from found
    inner join paragraphs using (doc_id, paragraph_id)
    where found.acronym is not null and case
        when not contains(paragraphs.marked_text, rtrim(found.acronym, 's')) then true
        when
            not contains(paragraphs.marked_text, lower(found.acronym[:3]))
            and not contains(paragraphs.marked_text, found.acronym[1] || lower(found.acronym[2:3]))
            then false
        else
            rtrim(
                written_word(paragraphs.marked_text, found.position - paragraphs.words_before), 's'
            ) != rtrim(found.acronym, 's')
    end
)

select
    found.doc_id,
    found.descriptor_ui,
    found.paragraph_id,
    found.part,
    found.position,
    found.count_words,
    found.phrase_key,
    found.is_preferred,
    found.is_synonym,
    coalesce(
        max(found.word_no + found.count_words) over (
            partition by found.doc_id, found.paragraph_id
            order by found.word_no asc, found.count_words desc, found.descriptor_ui asc
            rows between unbounded preceding and 1 preceding
        ) >= found.word_no + found.count_words,
        false
    ) as is_nested
from found
anti join lower_case_acronyms using (doc_id, position, acronym);

comment on view descriptor_matches is 'One row per place where a text names a descriptor.';
comment on column descriptor_matches.count_words is 'Linking words such as "of" are not counted.';
comment on column descriptor_matches.is_nested is 'It lies inside a longer match.';
