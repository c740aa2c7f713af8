create or replace macro is_linking_word(term) as
term in ('of', 'the', 'and', 'in', 'to', 'for', 'with', 'on', 'by');

comment on macro is_linking_word is -- noqa: PRS
'True for the words that matching ignores inside a term.';
