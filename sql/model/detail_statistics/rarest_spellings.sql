-- One row per word of `rarest_words`, for the stemmer. Few rare words have a British spelling.
create or replace table rarest_spellings as
select
    word,
    if(regexp_matches(word, 'ae|oe|our|is[aei]|[bt]re|sulph|leuco|[^ -~]'), plain_spelling(word), word)
        as spelling
from rarest_words
group by word;
