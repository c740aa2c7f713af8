create or replace temp view words as
select * from ingested_words
union all by name
select staged.* replace (word_numbers.word_id as word_id)
from staged_words as staged
inner join word_numbers on staged.word_id = word_numbers.staged_id
where word_numbers.word_id < 0;
