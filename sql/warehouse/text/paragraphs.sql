create or replace view paragraphs as
select
    document_paragraphs.doc_id,
    document_paragraphs.section_id,
    document_paragraphs.paragraph_id,
    document_paragraphs.part,
    document_paragraphs.words_before,
    record_paragraphs.marked_text,
    without_sentinels(record_paragraphs.marked_text) as text
from document_paragraphs
inner join record_paragraphs using (record_id, paragraph_no);

comment on view paragraphs is 'One row per paragraph or caption, verbatim.';
comment on column paragraphs.words_before is 'The number of words of the document before it.';
