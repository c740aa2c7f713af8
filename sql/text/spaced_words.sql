-- The one tokeniser. A word is a run of letters and digits; citation markers hold no words.
-- A lone space needs no replacing, and the pattern leaves it alone, since each match costs time.
-- Lower case comes last, when most texts have become ASCII, for which it is far quicker.
create or replace macro spaced_words(marked_text) as
lower(trim(regexp_replace(
    marked_text,
    '(?: ?\x{FDD0}[^\x{FDD1}]*| ?[^\pL\pN\pM \x{FDD0}]|  )'
    || '(?:\x{FDD0}[^\x{FDD1}]*|[^\pL\pN\pM\x{FDD0}])*',
    ' ',
    'g'
), ' '));

comment on macro spaced_words is -- noqa: PRS
'The words of a text, in lower case, with one space between them.';
