-- One row per word of `rarest_words`, for the stemmer. Few rare words have a British spelling.
create or replace table rarest_spellings as
with listed as (
    select distinct unnest(words) as word from rarest_words
)

select
    word,
    case
        when regexp_matches(word, 'ae|oe|our|is[aei]|[bt]re|sulph|leuco|[^ -~]')
            then plain_spelling(word)
        else word
    end as spelling
from listed;
