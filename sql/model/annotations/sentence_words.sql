-- One row per word of title or abstract, with its sentence.
create or replace view sentence_words as
select
    tokens.doc_id,
    tokens.section_id,
    tokens.paragraph_id,
    tokens.part,
    token_spans.sentence_no,
    tokens.term,
    tokens.stem
from tokens
inner join token_spans using (doc_id, position)
where tokens.part != 'body';
