-- The labels of the papers that a document cites.
create or replace view cited_labels as
select
    doc_id,
    label_id
from cited_votes;
