create or replace temp view document_sections as
select * from ingested_document_sections
union all by name
select staged.* replace (added_documents.doc_id as doc_id, -staged.record_id as record_id)
from staged_document_sections as staged
inner join added_documents on staged.doc_id = added_documents.staged_id;
