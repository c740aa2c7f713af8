-- One row per likely label and qualifier that it may have: the input of the qualifiers' ranker.
create or replace view qualifier_signals as
with headings as (
    select
        finalists.doc_id,
        finalists.label_id,
        finalists.fold,
        finalists.first_score as heading_score,
        finalists.svm_score as heading_svm_score,
        finalists.title_matches,
        finalists.abstract_matches,
        finalists.share_major,
        finalists.major_votes,
        finalists.votes,
        finalists.expected_year,
        finalists.tree_branch,
        finalists.first_position,
        label_places.subbranch_id,
        label_places.allowed_ids,
        qualifiable_counts.mean_qualifiers,
        coalesce(qualifiable_counts.count_assigned, 0) as count_assigned,
        likely_labels.doc_id is not null as is_likely
    from finalists
    inner join label_places using (label_id)
    left join qualifiable_counts using (fold, label_id)
    left join likely_labels using (doc_id, label_id)
    where is_likely or finalists.first_score >= 0.2
),

-- Where MeSH does not say what is allowed, a heading that training seldom saw follows its branch.
pairs as (
    select
        headings.* exclude (subbranch_id, allowed_ids),
        qualifier_margins.* exclude (doc_id),
        qualifier_counts.count_paired,
        branch_qualifiers.branch_share,
        branch_qualifiers.subbranch_share,
        (coalesce(count_paired, 0) + 6 * coalesce(subbranch_share, 0)) / (count_assigned + 6)
            as pair_share,
        pair_share * exp(1.5 * least(qualifier_margins.margin, 1)) as guess,
        if(heading_score >= 0.2, heading_score * pair_share, 0) as claim
    from headings
    inner join qualifier_margins using (doc_id)
    left join qualifier_counts using (fold, label_id, class_id)
    left join branch_qualifiers using (fold, subbranch_id, class_id)
    where
        guess >= 0.006
        and coalesce(
            list_contains(allowed_ids, class_id), count_paired is not null or count_assigned < 20
        )
),

rivals as (
    select
        doc_id,
        class_id,
        sum(claim) as sum_claims
    from pairs
    group by doc_id, class_id
),

compared as (
    select
        * exclude (is_likely, claim),
        guess / sum(guess) over of_heading as guess_share,
        guess / max(guess) over of_heading as guess_lead,
        margin - max(margin) over of_heading as margin_lead
    from pairs
    where is_likely
    window of_heading as (partition by doc_id, label_id)
),

cues as (
    select
        compared.doc_id,
        compared.label_id,
        compared.class_id,
        max(qualifier_cues.share) as best_cue,
        avg(qualifier_cues.share) as mean_cue,
        sum(qualifier_cues.share) as sum_cues
    from compared
    inner join near_words using (doc_id, label_id)
    inner join qualifier_cues using (fold, cue_key, class_id)
    group by compared.doc_id, compared.label_id, compared.class_id
),

votes as (
    select
        neighbour_weights.doc_id,
        neighbour_qualifiers.label_id,
        neighbour_qualifiers.class_id,
        sum(neighbour_weights.weight) as pair_votes,
        count(*) as count_similar
    from neighbour_weights
    inner join neighbour_qualifiers using (row_no)
    semi join likely_labels using (doc_id, label_id)
    group by neighbour_weights.doc_id, neighbour_qualifiers.label_id, neighbour_qualifiers.class_id
)

select
    compared.* exclude (fold),
    cues.* exclude (doc_id, label_id, class_id),
    votes.pair_votes,
    votes.count_similar,
    (coalesce(votes.pair_votes, 0) + 0.05 * pair_share) / (coalesce(compared.votes, 0) + 0.05)
        as vote_share,
    cues.sum_cues / sum(cues.sum_cues) over (partition by doc_id, label_id) as cue_share,
    cues.best_cue / compared.branch_share as cue_lift,
    pair_share / (rivals.sum_claims + 0.1) as claim_share,
    rivals.sum_claims
from compared
inner join rivals using (doc_id, class_id)
left join cues using (doc_id, label_id, class_id)
left join votes using (doc_id, label_id, class_id);
