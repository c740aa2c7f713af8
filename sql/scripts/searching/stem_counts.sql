-- One row per document and stem of `query_stems`, in title and abstract. A title word counts twice.
create temp table stem_counts as
with wanted_words as (
    select distinct
        words.word_id,
        query_stems.stem_no
    from words
    anti join stop_words using (term)
    inner join query_stems using (stem)
)

select
    texts.doc_id,
    wanted_words.stem_no,
    sum(case when texts.part = 'title' then 2 else 1 end)::integer as tf
from record_tokens
inner join wanted_words using (word_id)
inner join document_paragraphs as texts using (record_id, paragraph_no)
where texts.part != 'body'
group by texts.doc_id, wanted_words.stem_no;

create temp table text_lengths as
select
    texts.doc_id,
    sum(record_paragraphs.count_words)::integer as count_words
from document_paragraphs as texts
inner join record_paragraphs using (record_id, paragraph_no)
where texts.part != 'body'
group by texts.doc_id;
