create or replace view authors as
select
    documents.doc_id,
    record_authors.author_no,
    record_authors.last_name,
    record_authors.fore_name,
    record_authors.initials
from documents
inner join record_authors on documents.authors_record_id = record_authors.record_id;

comment on view authors is 'One row per author of a document. A group''s name is in last_name.';
