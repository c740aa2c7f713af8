-- One row per document and label that a similar training document carries.
create or replace table neighbour_votes as
select
    neighbour_weights.doc_id,
    neighbour_labels.label_id,
    sum(neighbour_weights.weight)::float as votes,
    sum(neighbour_weights.weight * neighbour_labels.is_major::integer)::float as major_votes,
    sum((neighbour_weights.rank <= 8)::integer * neighbour_weights.similarity)::float as near_votes,
    max(neighbour_weights.similarity) as best_similarity
from neighbour_weights
inner join neighbour_labels using (row_no)
where neighbour_labels.is_assigned
group by neighbour_weights.doc_id, neighbour_labels.label_id;
