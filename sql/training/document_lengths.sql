-- One row per selected document: about how many words it has.
select
    doc_id,
    coalesce(max(document_paragraphs.words_before), 0) as count_words
from selected_documents
left join document_paragraphs using (doc_id)
group by doc_id
order by doc_id;
