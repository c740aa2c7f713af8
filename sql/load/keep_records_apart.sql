-- For prediction, in place of settling and merging: each record is a document, in input order.
insert into record_documents by name
select
    record_id,
    record_id as doc_id
from records;

create or replace temp table touched_documents as
select doc_id from record_documents;
