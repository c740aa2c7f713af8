-- Readers give the title, the abstract and the body in that order, so the numbers stand.
insert into document_sections by name
select
    record_id as doc_id,
    section_no as section_id,
    part,
    record_id,
    section_no
from record_sections;

insert into document_paragraphs by name
select
    texts.record_id as doc_id,
    texts.section_no as section_id,
    texts.paragraph_no as paragraph_id,
    record_sections.part,
    texts.record_id,
    texts.paragraph_no,
    sum(texts.count_words) over so_far - texts.count_words as words_before
from record_paragraphs as texts
inner join record_sections using (record_id, section_no)
window so_far as (partition by texts.record_id order by texts.paragraph_no)
order by texts.record_id, texts.paragraph_no;
