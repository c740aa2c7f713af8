create or replace temp view record_tokens as
select * from ingested_record_tokens
union all by name
select staged.* replace (-staged.record_id as record_id, word_numbers.word_id as word_id)
from staged_record_tokens as staged
inner join word_numbers on staged.word_id = word_numbers.staged_id;
