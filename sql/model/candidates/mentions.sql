-- One row per document and label that it names, has the words of, or finds in a paper it cites.
create or replace table mentions as
select *
from label_matches
full join loose_matches using (doc_id, label_id)
full join body_matches using (doc_id, label_id)
full join cited_votes using (doc_id, label_id);
