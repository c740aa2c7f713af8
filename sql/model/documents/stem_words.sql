-- One row per document, label that it names only by the stem of one word, and such a word, as
-- "miners" has the stem of Minerals. The word may be another label's name, or mislead.
create or replace table stem_words as
with matched as (
    select
        doc_id,
        position,
        descriptor_matches.descriptor_ui,
        descriptor_matches.count_words,
        if(descriptor_matches.count_words = 1, word_key(tokens.term), null) as word_key,
        misleading_words.term is not null as is_misleading
    from descriptor_matches
    inner join tokens using (doc_id, position)
    left join misleading_words using (doc_id, term)
    where descriptor_matches.part != 'body'
),

judged as (
    select
        matched.doc_id,
        descriptor_ui,
        word_key,
        matched.is_misleading,
        matched.count_words > 1
        or (label_spellings.word_key is not null and not matched.is_misleading) as is_exact,
        bool_or(label_spellings.word_key is not null) over (
            partition by matched.doc_id, matched.position
        ) as is_a_name
    from matched
    left join label_spellings using (descriptor_ui, word_key)
)

select distinct
    judged.doc_id,
    labels.label_id,
    judged.word_key,
    judged.is_a_name,
    judged.is_misleading
from judged
inner join labels using (descriptor_ui)
qualify not bool_or(judged.is_exact) over (partition by judged.doc_id, labels.label_id);
