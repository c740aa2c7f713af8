select * from tokens
semi join selected_documents using (doc_id);
