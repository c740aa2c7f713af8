-- One row: how many of the selected documents have no abstract.
select count(*) - count(abstract) as count_without_abstract
from documents
semi join selected_documents using (doc_id);
