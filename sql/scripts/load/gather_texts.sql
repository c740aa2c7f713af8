-- The title and abstract of each of wanted_records, before any merging.
create or replace temp table record_texts as
with texts as (
    select
        paragraphs.record_id,
        arg_min(paragraphs.marked_text, paragraphs.paragraph_no)
        filter (where record_sections.part = 'title') as title,
        string_agg(paragraphs.marked_text, ' ' order by paragraphs.paragraph_no)
        filter (where record_sections.part = 'abstract') as abstract
    from record_paragraphs as paragraphs
    semi join wanted_records using (record_id)
    inner join record_sections using (record_id, section_no)
    where record_sections.part != 'body'
    group by paragraphs.record_id
)

select
    records.record_id,
    records.load_id,
    records.year,
    texts.abstract,
    coalesce(texts.title, records.stub_title) as title,
    text_number(concat(texts.title, records.stub_title, ' ', texts.abstract)) as wording
from records
semi join wanted_records using (record_id)
left join texts using (record_id);
