-- One row per document and shortlisted label. Every column but those and its fold is an input of
-- the first ranker.
create or replace table first_signals as
select
    shortlist.doc_id,
    shortlist.label_id,
    scored_documents.fold,
    svm_scores.svm_score,
    svm_scores.svm_score - score_levels.tenth_svm_score as svm_lead,
    neighbour_votes.* exclude (doc_id, label_id),
    neighbour_votes.votes / score_levels.tenth_votes as votes_lead,
    mentions.* exclude (doc_id, label_id),
    cue_votes.* exclude (doc_id, label_id),
    neighbourhoods.* exclude (doc_id),
    neighbour_matches.matched_votes,
    labels.descriptor_class,
    labels.tree_branch,
    labels.tree_depth,
    labels.accession_no,
    scored_documents.count_title_words,
    scored_documents.count_abstract_words,
    (1000 * coalesce(mentions.body_matches, 0) / scored_documents.count_body_words)::float
        as body_density,
    coalesce(journal_priors.share, 0 * length(scored_documents.journal_key)) as journal_prior,
    (
        (neighbour_matches.matched_right_votes + 0.01) / (neighbour_matches.matched_votes + 0.03)
    )::float
        as neighbour_share_right,
    (neighbour_votes.votes - coalesce(neighbour_matches.matched_right_votes, 0))::float
        as unmatched_votes,
    label_signals.* exclude (fold, label_id, mean_year),
    coalesce(scored_documents.year, neighbourhoods.expected_year) - label_signals.mean_year
        as years_apart
from shortlist
left join svm_scores using (doc_id, label_id)
left join neighbour_votes using (doc_id, label_id)
left join mentions using (doc_id, label_id)
left join cue_votes using (doc_id, label_id)
left join score_levels using (doc_id)
inner join scored_documents using (doc_id)
inner join labels using (label_id)
left join neighbourhoods using (doc_id)
left join neighbour_matches using (doc_id, label_id)
left join label_signals using (fold, label_id)
left join journal_priors using (fold, journal_key, label_id);
