-- One row per document and label of `stem_words`: whether each word in truth means something else.
create or replace table stem_matches as
select
    doc_id,
    label_id,
    bool_and(
        stem_words.is_misleading or (stem_words.is_a_name and related_names.word_key is null)
    ) as names_another
from stem_words
inner join scored_documents using (doc_id)
left join related_names using (fold, label_id, word_key)
group by doc_id, label_id;
