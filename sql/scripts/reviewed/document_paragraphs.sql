create or replace temp view document_paragraphs as
select * from ingested_document_paragraphs
union all by name
select staged.* replace (added_documents.doc_id as doc_id, -staged.record_id as record_id)
from staged_document_paragraphs as staged
inner join added_documents on staged.doc_id = added_documents.staged_id;
