-- Derived on demand, since few jobs need it and it would triple the size of the stored tokens.
create or replace view token_spans as
with sentences as (
    select
        paragraphs.doc_id,
        paragraphs.paragraph_id,
        paragraphs.words_before,
        sentence.sentence_no,
        -- Each piece is one word, one citation marker, or what stands between them.
        regexp_extract_all(
            sentence.marked_text,
            '[\pL\pN\pM]+|\x{FDD0}[^\x{FDD1}]*\x{FDD1}|[^\pL\pN\pM\x{FDD0}]+'
        ) as pieces
    from paragraphs,
        unnest(split_sentences(paragraphs.marked_text))
        with ordinality as sentence (marked_text, sentence_no)
),

pieces as (
    select
        doc_id,
        paragraph_id,
        words_before,
        sentence_no::integer as sentence_no,
        generate_subscripts(pieces, 1) as piece_no,
        unnest(pieces) as word
    from sentences
),

measured as (
    select
        doc_id,
        paragraph_id,
        sentence_no,
        word,
        regexp_matches(word, '^[\pL\pN\pM]') as is_word,
        (words_before + sum(is_word::integer) over so_far)::integer as position,
        (sum(length(without_sentinels(word))) over so_far)::integer as end_offset
    from pieces
    window so_far as (partition by doc_id, paragraph_id order by sentence_no, piece_no)
)

select
    doc_id,
    paragraph_id,
    position,
    word,
    (end_offset - length(word))::integer as start_offset,
    end_offset,
    sentence_no
from measured
where is_word;

comment on view token_spans is 'One row per token: its original case, place and sentence.';
comment on column token_spans.start_offset is 'In characters of paragraphs.text, from 0.';
comment on column token_spans.sentence_no is 'Counted from 1 within the paragraph.';
