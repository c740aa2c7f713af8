-- Joining paragraphs cannot spill to disk, so documents are assembled a slice at a time. A slice
-- holds neighbouring records, and so reads only its own stretch of the text.
create or replace temp table document_slices as
select
    doc_id,
    (row_number() over (order by max(record_id)) - 1) // getvariable('slice_documents') as slice_no
from record_documents
semi join touched_documents using (doc_id)
group by doc_id;

select count(distinct slice_no) from document_slices;
