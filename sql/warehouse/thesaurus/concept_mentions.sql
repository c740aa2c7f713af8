-- A short form that a document defines means what its long form names, and nothing else.
create or replace view concept_mentions as
with short_forms as (
    select
        tokens.doc_id,
        tokens.paragraph_id,
        tokens.part,
        tokens.position,
        abbreviations.position as defined_at,
        abbreviations.count_words
    from tokens
    inner join abbreviations
        on tokens.doc_id = abbreviations.doc_id and tokens.term = lower(abbreviations.short_form)
    inner join paragraphs
        on tokens.doc_id = paragraphs.doc_id and tokens.paragraph_id = paragraphs.paragraph_id
    where case
        when not contains(paragraphs.marked_text, tokens.term) then true
        else
            written_word(paragraphs.marked_text, tokens.position - paragraphs.words_before)
            = abbreviations.short_form
    end
),

longest as (
    select
        doc_id,
        descriptor_ui,
        paragraph_id,
        part,
        position,
        count_words
    from descriptor_matches
    where not is_nested
)

select
    longest.*,
    false as is_abbreviated
from longest
-- Unlike an anti join, this passes a condition on doc_id to both sides.
left join short_forms
    on
        longest.doc_id = short_forms.doc_id
        and longest.position = short_forms.position
        and longest.count_words = 1
where short_forms.doc_id is null
union all
select
    short_forms.doc_id,
    longest.descriptor_ui,
    short_forms.paragraph_id,
    short_forms.part,
    short_forms.position,
    longest.count_words,
    true as is_abbreviated
from short_forms
inner join longest
    on
        short_forms.doc_id = longest.doc_id
        and short_forms.defined_at - longest.position between 1 and short_forms.count_words
where short_forms.position != short_forms.defined_at;

comment on view concept_mentions is
'One row per place where a text names a descriptor: longest matches, and defined short forms.';
