-- The one tokeniser. A word is a run of letters and digits; citation markers hold no words.
-- Each match of the pattern costs time, so plain replacing takes the commonest signs first.
-- Lower case comes last, when most texts have become ASCII, for which it is far quicker.
create or replace macro spaced_words(marked_text) as
lower(regexp_replace(
    replace(replace(replace(replace(replace(
        marked_text, ',', ' '
    ), '.', ' '), '-', ' '), '(', ' '), ')', ' '),
    '\x{FDD0}[^\x{FDD1}]*\x{FDD1}?|[^\pL\pN\pM \x{FDD0}]+',
    ' ',
    'g'
));

comment on macro spaced_words is -- noqa: PRS
'The words of a text, in lower case, with nothing but spaces around them.';
