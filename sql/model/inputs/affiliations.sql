select * from affiliations
semi join selected_documents using (doc_id);
