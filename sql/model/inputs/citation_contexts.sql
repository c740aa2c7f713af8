-- What other articles say about the selected documents. It holds none of their labels.
select * from citation_contexts
where cited_id in (select selected_documents.doc_id from selected_documents);
