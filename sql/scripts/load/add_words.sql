insert into words by name
select
    word_id,
    term,
    stem,
    text_number(stem) as stem_key
from new_words;
