select * from authors
semi join selected_documents using (doc_id);
