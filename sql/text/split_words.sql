-- The one tokeniser. A word is a run of letters and digits; citation markers hold no words.
create or replace macro split_words(marked_text) as
list_filter(
    string_split(
        regexp_replace(
            lower(marked_text), '\x{FDD0}[^\x{FDD1}]*|[^\pL\pN\pM \x{FDD0}]+', ' ', 'g'
        ),
        ' '
    ),
    lambda word: word != ''
);

comment on macro split_words is -- noqa: PRS
'The words of a text, in lower case, as a list.';
