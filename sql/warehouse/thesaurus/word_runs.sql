create or replace view word_runs as
with following as (
    select
        doc_id,
        paragraph_id,
        part,
        position,
        stem_key as key_1,
        lead(stem_key, 1) over in_paragraph as key_2,
        lead(stem_key, 2) over in_paragraph as key_3,
        lead(stem_key, 3) over in_paragraph as key_4,
        lead(stem_key, 4) over in_paragraph as key_5,
        lead(stem_key, 5) over in_paragraph as key_6,
        row_number() over in_paragraph as word_no
    from tokens
    where not is_linking_word(term)
    window in_paragraph as (partition by doc_id, paragraph_id order by position)
)

select
    doc_id,
    paragraph_id,
    part,
    position,
    word_no::integer as word_no,
    lengths.count_words,
    key_1 + case lengths.count_words
        when 1 then 0
        when 2 then key_2
        when 3 then key_2 + key_3
        when 4 then key_2 + key_3 + key_4
        when 5 then key_2 + key_3 + key_4 + key_5
        else key_2 + key_3 + key_4 + key_5 + key_6
    end as phrase_key
from following
cross join (values (1), (2), (3), (4), (5), (6)) as lengths (count_words);

comment on view word_runs is
'One row per run of one to six words, linking words aside. No key past a paragraph''s end.';
comment on column word_runs.word_no is
'Where the run starts in its paragraph, linking words aside.';
