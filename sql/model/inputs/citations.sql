select * from citations
where citing_id in (select selected_documents.doc_id from selected_documents);
