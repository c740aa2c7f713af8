-- One row per finalist of a document with excerpts: what they add to its log odds. They add most
-- where they score it higher than the abstract does. The weights are fixed, since few training
-- sets have full texts to learn them from. They come from a logistic regression on 417 articles.
create or replace view excerpt_shifts as
with kinds as (
    select
        doc_id,
        kind,
        count(distinct excerpt_no) as count_excerpts
    from excerpt_scores
    group by doc_id, kind
),

means as (
    select
        doc_id,
        label_id,
        kind,
        any_value(ranker_scores.score) as own_score,
        coalesce(sum(excerpt_scores.score), 0) / any_value(kinds.count_excerpts) as mean_score
    from ranker_scores
    inner join kinds using (doc_id)
    left join excerpt_scores using (doc_id, label_id, kind)
    group by doc_id, label_id, kind
)

select
    doc_id,
    label_id,
    sum(
        if(kind = 'body', 0.2, 0.11) * (
            ln((mean_score + 0.01) / (1.01 - mean_score))
            - 0.45 * ln((own_score + 0.001) / (1.001 - own_score))
            + 1.35
        )
    ) as shift
from means
group by doc_id, label_id;
