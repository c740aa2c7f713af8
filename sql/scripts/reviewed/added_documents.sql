-- The files here show training the reviews as part of the warehouse. For a relation NAME,
-- ingested_NAME is the warehouse's own, and staged_NAME has the texts that only reviews hold.
-- Their records and words get negative numbers.
create or replace temp table added_documents as
select
    staged.doc_id as staged_id,
    latest_reviews.doc_id,
    latest_reviews.pmid,
    latest_reviews.pmcid,
    latest_reviews.doi,
    latest_reviews.own_id
from staged_documents as staged
inner join latest_reviews on staged.own_id::bigint = latest_reviews.review_no;
