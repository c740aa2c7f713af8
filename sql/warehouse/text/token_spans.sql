-- Derived on demand, since few jobs need it and it would triple the size of the stored tokens.
create or replace view token_spans as
with split as (
    select
        doc_id,
        paragraph_id,
        words_before,
        split_sentences(marked_text) as texts
    from paragraphs
),

-- An unnest after `from` would split the whole corpus even for one document.
sentences as (
    select
        doc_id,
        paragraph_id,
        words_before,
        generate_subscripts(texts, 1) as sentence_no,
        -- Each piece is one word, one citation marker, or what stands between them.
        regexp_extract_all(
            unnest(texts), '[\pL\pN\pM]+|\x{FDD0}[^\x{FDD1}]*\x{FDD1}|[^\pL\pN\pM\x{FDD0}]+'
        ) as pieces
    from split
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
