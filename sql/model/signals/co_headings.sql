-- One row per finalist: how it fits the other likely headings. Indexers choose the most specific
-- heading, and some headings go together.
create or replace view co_headings as
with pairs as (
    select
        finalists.doc_id,
        finalists.label_id,
        finalists.prior,
        likely.fold,
        likely.label_id as other_id,
        likely.first_score as other_score,
        finalists.tree_branch = likely.tree_branch as shares_branch
    from finalists
    inner join finalists as likely using (doc_id)
    where likely.first_score > 0.1 and finalists.label_id != likely.label_id
),

seen_together as (
    select * from label_pairs
    semi join finalists using (label_id)
),

relatives as (
    select * from label_relatives
    semi join finalists using (label_id)
    where distance <= 2
)

select
    pairs.doc_id,
    pairs.label_id,
    max(pairs.other_score * seen_together.share) as best_co_heading,
    (sum(pairs.other_score * coalesce(seen_together.share, 0)) / sum(pairs.other_score))::float
        as mean_co_heading,
    sum(pairs.other_score * pairs.shares_branch::integer)::float as branch_score,
    max(pairs.other_score * (above.distance = 1)::integer) as parent_score,
    max(pairs.other_score * (above.distance = 2)::integer) as grandparent_score,
    max(pairs.other_score * (below.distance = 1)::integer) as child_score,
    sum(pairs.other_score * sign(below.distance))::float as descendant_scores,
    mean_co_heading / any_value(pairs.prior) as co_heading_lift
from pairs
left join seen_together
    on
        pairs.fold = seen_together.fold
        and pairs.other_id = seen_together.given_id
        and pairs.label_id = seen_together.label_id
left join relatives as above
    on pairs.label_id = above.label_id and pairs.other_id = above.relative_id
left join relatives as below
    on pairs.other_id = below.label_id and pairs.label_id = below.relative_id
group by pairs.doc_id, pairs.label_id;
