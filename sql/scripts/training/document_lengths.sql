-- One row per selected document: about how many words it has, and where they are stored.
select
    doc_id,
    coalesce(max(document_paragraphs.words_before), 0) as count_words,
    coalesce(max(document_paragraphs.record_id), 0) as record_id
from selected_documents
left join document_paragraphs using (doc_id)
group by doc_id
order by doc_id;
