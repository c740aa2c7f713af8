select * from mti_suggestions
semi join selected_documents using (doc_id);
