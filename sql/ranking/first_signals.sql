-- One row per document and shortlisted label. Every other column is an input of the first ranker.
create or replace table first_signals as
select
    shortlist.doc_id,
    shortlist.label_id,
    svm_scores.svm_score,
    svm_scores.svm_score - score_levels.tenth_svm_score as svm_lead,
    neighbour_votes.* exclude (doc_id, label_id),
    neighbour_votes.votes / score_levels.tenth_votes as votes_lead,
    label_matches.* exclude (doc_id, label_id),
    loose_matches.* exclude (doc_id, label_id),
    body_matches.* exclude (doc_id, label_id),
    cue_votes.* exclude (doc_id, label_id),
    cited_votes.cited_votes,
    neighbourhoods.* exclude (doc_id),
    neighbour_matches.matched_votes,
    labels.descriptor_class,
    labels.tree_branch,
    labels.tree_depth,
    labels.accession_no,
    scored_documents.count_title_words,
    scored_documents.count_abstract_words,
    (1000 * coalesce(body_matches.body_matches, 0) / scored_documents.count_body_words)::float
        as body_density,
    coalesce(journal_priors.share, 0 * length(scored_documents.journal_key)) as journal_prior,
    (
        (neighbour_matches.matched_right_votes + 0.01) / (neighbour_matches.matched_votes + 0.03)
    )::float
        as neighbour_share_right,
    (neighbour_votes.votes - coalesce(neighbour_matches.matched_right_votes, 0))::float
        as unmatched_votes,
    (label_statistics.count_assigned / fold_sizes.count_documents)::float as prior,
    (label_statistics.count_matched / fold_sizes.count_documents)::float as match_prior,
    ((label_statistics.count_major + 0.4) / (label_statistics.count_assigned + 1))::float
        as share_major,
    ((label_statistics.count_matched_right + 0.3) / (label_statistics.count_matched + 1))::float
        as share_right,
    ((label_statistics.count_strong_right + 0.5) / (label_statistics.count_strong + 1))::float
        as strong_share_right,
    ((label_statistics.count_matched_right + 0.6) / (label_statistics.count_assigned + 1))::float
        as share_named,
    coalesce(scored_documents.year, neighbourhoods.expected_year) - label_statistics.mean_year
        as years_apart
from shortlist
left join svm_scores using (doc_id, label_id)
left join neighbour_votes using (doc_id, label_id)
left join label_matches using (doc_id, label_id)
left join loose_matches using (doc_id, label_id)
left join body_matches using (doc_id, label_id)
left join cue_votes using (doc_id, label_id)
left join cited_votes using (doc_id, label_id)
left join score_levels using (doc_id)
inner join scored_documents using (doc_id)
inner join fold_sizes using (fold)
inner join labels using (label_id)
left join neighbourhoods using (doc_id)
left join neighbour_matches using (doc_id, label_id)
left join label_statistics using (fold, label_id)
left join journal_priors using (fold, journal_key, label_id);
