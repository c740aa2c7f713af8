-- The rows of the view `tokens`. DuckDB would choose from the view only after all its joins, unless
-- the ids were a range, so each batch would read the whole warehouse.
with chosen as (
    select * from document_paragraphs
    semi join selected_documents using (doc_id)
)

select
    chosen.doc_id,
    chosen.section_id,
    chosen.paragraph_id,
    chosen.part,
    words.term,
    words.stem,
    words.stem_key,
    chosen.words_before + record_tokens.word_no as position
from record_tokens
inner join chosen using (record_id, paragraph_no)
inner join words using (word_id);
