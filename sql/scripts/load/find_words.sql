-- Each incoming word's id or, if it is new, the spelling to stem.
select
    incoming_words.row_no,
    words.word_id,
    case when words.word_id is null then plain_spelling(incoming_words.term) end as spelling
from incoming_words
left join words using (term)
order by incoming_words.row_no;
