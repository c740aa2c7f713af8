-- One row per word of `rarest_words`, for the stemmer. Few rare words have a British spelling.
create or replace table rarest_spellings as
select
    word,
    case
        when regexp_matches(word, 'ae|oe|our|is[aei]|[bt]re|sulph|leuco|[^ -~]')
            then plain_spelling(word)
        else word
    end as spelling
from rarest_words
group by word;
