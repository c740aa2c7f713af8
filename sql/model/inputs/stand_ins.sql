-- The documents whose abstract is only sentences chosen from their body.
select doc_id from sections
semi join selected_documents using (doc_id)
where category = 'stand-in';
