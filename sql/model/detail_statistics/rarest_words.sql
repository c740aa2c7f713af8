-- One row per spelling, with the two words of it that the fewest others have.
create or replace table rarest_words as
with spelling_words as (
    select
        spelling_no,
        unnest(string_split(spaced_words(term), ' ')) as word
    from concept_spellings
),

uses as (
    select
        word,
        -- Texts are full of these.
        count(*) + if(strlen(word) < 3, 100, 0)
        + if(rtrim(word, 's') in (select rtrim(stop_words.term, 's') from stop_words), 10000, 0)
            as count_uses
    from spelling_words
    where word != ''
    group by word
)

select
    spelling_words.spelling_no,
    arg_min(uses.word, (uses.count_uses, uses.word), 2) as words
from spelling_words
inner join uses using (word)
group by spelling_words.spelling_no;
