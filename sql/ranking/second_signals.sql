-- One row per finalist: the first signals, and how it fits the other likely headings. Indexers
-- choose the most specific heading, and some headings go together.
create or replace table second_signals as
with likely as (
    select
        finalists.doc_id,
        finalists.label_id,
        finalists.first_score,
        finalists.tree_branch,
        scored_documents.fold
    from finalists
    inner join scored_documents using (doc_id)
    where finalists.first_score > 0.1
),

pairs as (
    select
        finalists.doc_id,
        finalists.label_id,
        likely.fold,
        likely.label_id as other_id,
        likely.first_score as other_score,
        finalists.tree_branch = likely.tree_branch as shares_branch
    from finalists
    inner join likely using (doc_id)
    where finalists.label_id != likely.label_id
),

company as (
    select
        pairs.doc_id,
        pairs.label_id,
        max(pairs.other_score * label_pairs.share) as best_company,
        (sum(pairs.other_score * coalesce(label_pairs.share, 0)) / sum(pairs.other_score))::float
            as mean_company,
        sum(pairs.other_score * pairs.shares_branch::integer)::float as branch_score,
        max(pairs.other_score * (above.distance = 1)::integer) as parent_score,
        max(pairs.other_score * (above.distance = 2)::integer) as grandparent_score,
        max(pairs.other_score * (below.distance = 1)::integer) as child_score,
        sum(pairs.other_score * sign(below.distance))::float as descendant_scores
    from pairs
    left join label_pairs
        on
            pairs.fold = label_pairs.fold
            and pairs.other_id = label_pairs.given_id
            and pairs.label_id = label_pairs.label_id
    left join label_relatives as above
        on pairs.label_id = above.label_id and pairs.other_id = above.relative_id
    left join label_relatives as below
        on pairs.other_id = below.label_id and pairs.label_id = below.relative_id
    group by pairs.doc_id, pairs.label_id
)

select
    finalists.*,
    context_coverage.* exclude (doc_id, label_id),
    company.* exclude (doc_id, label_id),
    name_coverage.* exclude (doc_id, label_id),
    label_corrections.correction,
    company.mean_company / finalists.prior as company_lift
from finalists
inner join scored_documents using (doc_id)
left join label_corrections using (fold, label_id)
left join name_coverage using (doc_id, label_id)
left join context_coverage using (doc_id, label_id)
left join company using (doc_id, label_id);
