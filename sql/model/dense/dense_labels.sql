-- The labels that embeddings add to the shortlist.
create or replace view dense_labels as
select
    doc_id,
    label_id
from dense_votes
where dense_vote_share >= 0.07
union all
select
    doc_id,
    label_id
from likest_labels;
