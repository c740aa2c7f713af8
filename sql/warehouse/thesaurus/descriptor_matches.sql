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
-- Reading `found` twice would keep a condition on doc_id from reaching the tokens.
kept as (
    select found.* from found
    inner join paragraphs using (doc_id, paragraph_id)
    where case
        when found.acronym is null then true
        when not contains(paragraphs.marked_text, rtrim(found.acronym, 's')) then false
        when
            not contains(paragraphs.marked_text, lower(found.acronym[:3]))
            and not contains(paragraphs.marked_text, found.acronym[1] || lower(found.acronym[2:3]))
            then true
        else
            rtrim(
                written_word(paragraphs.marked_text, found.position - paragraphs.words_before), 's'
            ) = rtrim(found.acronym, 's')
    end
)

select
    doc_id,
    descriptor_ui,
    paragraph_id,
    part,
    position,
    count_words,
    phrase_key,
    is_preferred,
    is_synonym,
    coalesce(
        max(word_no + count_words) over (
            partition by doc_id, paragraph_id
            order by word_no asc, count_words desc, descriptor_ui asc
            rows between unbounded preceding and 1 preceding
        ) >= word_no + count_words,
        false
    ) as is_nested
from kept;

comment on view descriptor_matches is 'One row per place where a text names a descriptor.';
comment on column descriptor_matches.count_words is 'Linking words such as "of" are not counted.';
comment on column descriptor_matches.is_nested is 'It lies inside a longer match.';
