create or replace view affiliations as
select
    documents.doc_id,
    record_authors.author_no,
    unnest(record_authors.affiliations) as affiliation
from documents
inner join record_authors on documents.authors_record_id = record_authors.record_id;

comment on view affiliations is 'One row per author and affiliation.';
