create or replace table affiliations as
select
    doc_id,
    author_no,
    unnest(affiliations) as affiliation
from record_authors;
