create or replace macro split_words(marked_text) as
list_filter(string_split(spaced_words(marked_text), ' '), lambda word: word != '');

comment on macro split_words is -- noqa: PRS
'The words of a text, in lower case, as a list.';
