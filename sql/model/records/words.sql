create or replace table words as
select
    word_id,
    term,
    stem,
    text_number(stem) as stem_key
from stemmed_words;
