-- At most $1 of the selected documents, evenly chosen and the same each time.
select doc_id from documents
semi join selected_documents using (doc_id)
order by text_key, doc_id
limit $1;
