-- One row per document and label that both it and its neighbours name: did naming it count there?
create or replace table neighbour_matches as
with judged as (
    select
        training_matches.row_no,
        training_matches.label_id,
        training_labels.row_no is not null as is_right
    from training_matches
    left join training_labels using (row_no, label_id)
)

select
    neighbour_weights.doc_id,
    judged.label_id,
    sum(neighbour_weights.weight)::float as matched_votes,
    sum(neighbour_weights.weight * judged.is_right::integer)::float as matched_right_votes
from neighbour_weights
inner join judged using (row_no)
semi join shortlist using (doc_id, label_id)
group by neighbour_weights.doc_id, judged.label_id;
