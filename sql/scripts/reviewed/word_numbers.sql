create or replace temp table word_numbers as
select
    staged.word_id as staged_id,
    coalesce(ingested_words.word_id, -staged.word_id) as word_id
from staged_words as staged
left join ingested_words using (term);
