-- Derived on demand, since few jobs need it and it would triple the size of the stored tokens.
create or replace view token_spans as
with pieces as (
    -- Each piece is one word with whatever stands between it and the word before.
    select
        paragraphs.doc_id,
        paragraphs.paragraph_id,
        piece.groups.gap,
        piece.groups.word,
        (paragraphs.words_before + piece.word_no)::integer as position
    from paragraphs,
        unnest(regexp_extract_all(
            paragraphs.marked_text,
            '((?:\x{FDD0}[^\x{FDD1}]*\x{FDD1}|[^\pL\pN\pM\x{FDD0}])*)([\pL\pN\pM]+|$)',
            ['gap', 'word']
        )) with ordinality as piece (groups, word_no)
    where piece.groups.word != ''
),

measured as (
    select
        doc_id,
        paragraph_id,
        position,
        word,
        length(without_sentinels(gap)) + length(word) as piece_length,
        regexp_matches(
            regexp_replace(gap, '\x{FDD0}[^\x{FDD1}]*\x{FDD1}', '', 'g'), '[.!?]\S*\s'
        )
        and regexp_matches(word, '^\p{Lu}|^\p{Ll}\p{Lu}')
        and lag(word, 1, '') over (partition by doc_id, paragraph_id order by position)
        not in ('', 'al', 'g', 'e', 'vs', 'cf', 'Fig', 'Figs', 'Dr', 'St', 'ca')
            as starts_sentence
    from pieces
)

select
    doc_id,
    paragraph_id,
    position,
    word,
    (sum(piece_length) over so_far - length(word))::integer as start_offset,
    (sum(piece_length) over so_far)::integer as end_offset,
    (1 + sum(starts_sentence::integer) over so_far)::integer as sentence_no
from measured
window so_far as (partition by doc_id, paragraph_id order by position);

comment on view token_spans is 'One row per token: its original case, place and sentence.';
comment on column token_spans.start_offset is 'In characters of paragraphs.text, from 0.';
comment on column token_spans.sentence_no is 'Counted from 1 within the paragraph.';
