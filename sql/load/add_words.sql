insert into words by name
select
    term,
    stem,
    text_number(stem) as stem_key,
    (select coalesce(max(words.word_id), 0) from words)
    + row_number() over (order by term) as word_id
from stemmed_words;
