-- One row per selected document: how many words it has, and where they are stored.
select
    doc_id,
    coalesce(sum(record_paragraphs.count_words), 0)::integer as count_words,
    coalesce(max(document_paragraphs.record_id), 0) as record_id
from selected_documents
left join document_paragraphs using (doc_id)
left join record_paragraphs using (record_id, paragraph_no)
group by doc_id
order by doc_id;
