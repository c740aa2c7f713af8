-- One row per document and label that the ranker considers.
create or replace table shortlist as
with ranked as (
    select
        svm_scores.doc_id,
        svm_scores.label_id,
        svm_scores.svm_score,
        neighbour_votes.* exclude (doc_id, label_id),
        rank() over (partition by svm_scores.doc_id order by svm_scores.svm_score desc) as svm_rank,
        rank() over (partition by svm_scores.doc_id order by neighbour_votes.votes desc)
            as votes_rank
    from svm_scores
    left join neighbour_votes using (doc_id, label_id)
)

select
    ranked.*,
    label_matches.* exclude (doc_id, label_id),
    loose_matches.* exclude (doc_id, label_id),
    cue_votes.* exclude (doc_id, label_id),
    body_matches.* exclude (doc_id, label_id),
    cited_votes.cited_votes
from ranked
left join label_matches using (doc_id, label_id)
left join loose_matches using (doc_id, label_id)
left join cue_votes using (doc_id, label_id)
left join cited_votes using (doc_id, label_id)
left join body_matches using (doc_id, label_id)
where
    (ranked.svm_rank <= 60 and ranked.svm_score is not null)
    or (ranked.votes_rank <= 50 and ranked.votes is not null)
    or label_matches.label_id is not null
    or loose_matches.share_present > 0.75
    or cue_votes.best_cue > 0.25
    or body_matches.body_paragraphs >= 3
    or cited_votes.label_id is not null;
