-- After Schwartz and Hearst 2003: the long form is the fewest words before the bracket that start
-- with the short form's first letter and hold the rest in order. A short form is one word with a
-- capital that no year follows, so neither "(Smith et al., 2004)" nor "(Smith, 2004)" is one.
create or replace view abbreviations as
with cut as (
    select
        doc_id,
        paragraph_id,
        words_before,
        string_split(regexp_replace(marked_text, '\x{FDD0}[^\x{FDD1}]*\x{FDD1}', ' ', 'g'), '(')
            as pieces
    from paragraphs
    where contains(marked_text, '(')
),

pieces as (
    select
        doc_id,
        paragraph_id,
        words_before,
        unnest(pieces) as piece,
        generate_subscripts(pieces, 1) as piece_no
    from cut
),

brackets as (
    select
        doc_id,
        paragraph_id,
        split_words(piece) as terms,
        regexp_extract(
            lead(piece) over so_far, '^(\pL[\pL\pN]{1,9})(?:\)|[;,]\s*(?:[^\s\d]|\d{1,3}\D))', 1
        ) as short_form,
        (words_before + sum(len(terms)) over so_far + 1)::integer as position
    from pieces
    window so_far as (partition by doc_id, paragraph_id order by piece_no)
),

candidates as (
    select
        doc_id,
        paragraph_id,
        position,
        short_form,
        unnest(range(1, least(len(terms), length(short_form) + 5, 2 * length(short_form)) + 1))
            as count_words,
        regexp_replace(lower(short_form), '(.)', '\1%', 'g') as letters,
        terms[-15:] as last_terms
    from brackets
    where short_form != lower(short_form)
),

fitting as (
    select
        doc_id,
        paragraph_id,
        position,
        short_form,
        count_words::integer as count_words,
        array_to_string(last_terms[-count_words:], ' ') as long_form
    from candidates
    where long_form like letters and not list_contains(split_words(long_form), lower(short_form))
)

select
    doc_id,
    paragraph_id,
    position,
    short_form,
    long_form,
    count_words
from fitting
qualify row_number() over (partition by doc_id, short_form order by position, count_words) = 1;

comment on view abbreviations is 'One row per short form that a document defines.';
comment on column abbreviations.position is 'Of the short form. The long form ends just before.';
