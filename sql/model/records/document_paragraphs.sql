create or replace table document_paragraphs as
select
    texts.record_id as doc_id,
    texts.section_no as section_id,
    texts.paragraph_no as paragraph_id,
    record_sections.part,
    texts.record_id,
    texts.paragraph_no,
    (sum(texts.count_words) over so_far - texts.count_words)::integer as words_before
from record_paragraphs as texts
inner join record_sections using (record_id, section_no)
window so_far as (partition by texts.record_id order by texts.paragraph_no);
