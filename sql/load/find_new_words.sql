with seen as (
    select distinct term from incoming_words
)

select
    seen.term,
    plain_spelling(seen.term) as spelling
from seen
anti join words using (term);
