create or replace view tokens as
select
    document_paragraphs.doc_id,
    document_paragraphs.section_id,
    document_paragraphs.paragraph_id,
    document_paragraphs.part,
    words.term,
    words.stem,
    words.stem_key,
    document_paragraphs.words_before + record_tokens.word_no as position
from record_tokens
inner join document_paragraphs using (record_id, paragraph_no)
inner join words using (word_id);

comment on view tokens is 'One row per word. The text of citation markers holds no words.';
comment on column tokens.term is 'In lower case. `token_spans` has the original.';
comment on column tokens.position is 'Counted from 1 through title, abstract and body.';
