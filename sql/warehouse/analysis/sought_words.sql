create or replace macro sought_words(word) as
nullif(regexp_replace(regexp_replace(word, '[\s\pZ]+', ' ', 'g'), '^ |[ *]+$', '', 'g'), '');

comment on macro sought_words is -- noqa: PRS
'For `word_in_context`: a word or phrase without stray spaces and a final *. Null if none is left.';
