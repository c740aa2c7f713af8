select * from sections
semi join selected_documents using (doc_id);
