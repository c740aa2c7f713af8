select * from paragraphs
semi join selected_documents using (doc_id);
