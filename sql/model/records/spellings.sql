-- What the stemmer is given. It returns these rows as `stemmed_words`.
create or replace view spellings as
select
    word_id,
    term,
    plain_spelling(term) as spelling
from incoming_words;
