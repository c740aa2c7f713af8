-- One row per document: its best SVM scores and votes, in falling order. Far cheaper than ranking
-- the whole pool.
create or replace table score_levels as
with best_scores as (
    select
        doc_id,
        max(svm_score, 50) as scores
    from svm_scores
    group by doc_id
),

best_votes as (
    select
        doc_id,
        max(votes, 40) as votes
    from neighbour_votes
    group by doc_id
)

select
    doc_id,
    -- Fewer will do where documents have few labels.
    greatest(20, ceil(8 * neighbourhoods.expected_labels)::integer) as most,
    list_last(best_scores.scores[:most]) as svm_floor,
    list_last(best_votes.votes[:most]) as vote_floor,
    best_scores.scores[10] as tenth_svm_score,
    best_votes.votes[10] as tenth_votes
from best_scores
full join best_votes using (doc_id)
left join neighbourhoods using (doc_id);
