-- One row per document and label that it names only by the stem of one word, as "miners" has the
-- stem of Minerals, and whether each such word in truth means something else.
create or replace table stem_matches as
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
        matched.count_words > 1
        or (label_spellings.word_key is not null and not matched.is_misleading) as is_exact,
        bool_or(label_spellings.word_key is not null or matched.is_misleading) over (
            partition by matched.doc_id, matched.position
        ) as is_a_name
    from matched
    left join label_spellings using (descriptor_ui, word_key)
)

select
    judged.doc_id,
    labels.label_id,
    bool_and(judged.is_a_name) as names_another
from judged
inner join labels using (descriptor_ui)
group by judged.doc_id, labels.label_id
having not bool_or(judged.is_exact);
