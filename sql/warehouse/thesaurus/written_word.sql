create or replace macro written_word(marked_text, word_no) as
regexp_extract_all(
    regexp_replace(marked_text, '\x{FDD0}[^\x{FDD1}]*', ' ', 'g'), '[\pL\pN\pM]+'
)[word_no];

comment on macro written_word is -- noqa: PRS
'The nth word of a paragraph, in its original case.';
