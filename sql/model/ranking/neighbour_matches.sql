-- One row per document and label that both it and its neighbours name: did naming it count there?
create or replace table neighbour_matches as
select
    neighbour_weights.doc_id,
    neighbour_labels.label_id,
    sum(neighbour_weights.weight)::float as matched_votes,
    sum(neighbour_weights.weight * neighbour_labels.is_assigned::integer)::float
        as matched_right_votes
from neighbour_weights
inner join neighbour_labels using (row_no)
semi join shortlist using (doc_id, label_id)
where neighbour_labels.is_matched
group by neighbour_weights.doc_id, neighbour_labels.label_id;
