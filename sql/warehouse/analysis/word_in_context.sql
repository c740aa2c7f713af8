create or replace macro word_in_context(word, width := 40) as table
    with cut as (
    -- Every second piece is a word that starts like the one sought.
        select
            doc_id,
            paragraph_id,
            part,
            string_split(
                regexp_replace(
                    text,
                    '(^|[^\pL\pN])(' || regexp_escape(sought_words(word)) || '[\pL\pN]*)',
                    '\1' || chr(64978) || '\2' || chr(64978),
                    'gi'
                ),
                chr(64978)
            ) as pieces
        from paragraphs
        where contains(lower(marked_text), lower(sought_words(word)))
    )

    select
        doc_id,
        part,
        paragraph_id,
        right(array_to_string(pieces[:piece_no - 1], ''), width) as text_before,
        pieces[piece_no] as found,
        left(array_to_string(pieces[piece_no + 1:], ''), width) as text_after
    from cut, unnest(range(2, len(pieces), 2)) as hit (piece_no)
    where
        regexp_matches(word, '\*[\s\pZ]*$')
        or lower(pieces[piece_no]) = lower(sought_words(word))
    order by doc_id, paragraph_id, piece_no;

comment on macro table word_in_context is -- noqa: PRS
'One row per use of a word or phrase, with `width` characters around. A final * is any ending.';
