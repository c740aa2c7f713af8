-- A sentence ends at . ! or ?, with any brackets and numbered markers after it, before a capital.
-- Patterns cannot look behind, so markers and abbreviations are matched first and thus skipped:
-- they leave U+FDD2 and U+FDD3 side by side, while a real end stands between the two.
create or replace macro split_sentences(marked_text) as
string_split(
    replace(
        replace(
            regexp_replace(
                marked_text,
                '(\x{FDD0}[^\x{FDD1}]*\x{FDD1}|\b(?:al|e\.g|i\.e|vs|cf|Figs?|Dr|St|ca)\.)|'
                || '([.!?](?: ?[\[(]?\x{FDD0}[^\pL\x{FDD1}]*\x{FDD1}|[^\s\pL\pN\x{FDD0}])*\s+)'
                || '([("“]?(?:(?:Figs?|Dr|St)\.|\p{Ll}?\p{Lu}|\x{FDD0}\p{Lu}[^\x{FDD1}]*\x{FDD1}))',
                '\1' || chr(64978) || '\2' || chr(64979) || '\3',
                'g'
            ),
            chr(64978) || chr(64979),
            ''
        ),
        chr(64978),
        ''
    ),
    chr(64979)
);

comment on macro split_sentences is -- noqa: PRS
'The sentences of stored text, as a list. Joined, they give the text again.';
