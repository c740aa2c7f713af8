-- One row per document and label that has a score: the second ranker's, shifted by any excerpts
-- and held within its bounds. One in doubt needs a higher score to stand. So does the less likely
-- of a broader and a narrower heading, as indexers give the most specific one.
create or replace view scores as
with shifted as (
    select
        doc_id,
        label_id,
        coalesce(score / (score + (1 - score) * exp(-excerpt_shifts.shift)), score)::float as score
    from ranker_scores
    left join excerpt_shifts using (doc_id, label_id)
),

bounded as (
    select
        doc_id,
        label_id,
        score_bounds.is_doubted,
        greatest(least(coalesce(shifted.score, 0), score_bounds.highest), score_bounds.lowest)
            as score
    from shifted
    full join score_bounds using (doc_id, label_id)
),

outdone as (
    select distinct
        pairs.doc_id,
        if(broader.score < narrower.score + 0.2, pairs.label_id, pairs.narrower_id) as label_id
    from narrower_finalists as pairs
    inner join bounded as broader using (doc_id, label_id)
    inner join bounded as narrower
        on pairs.doc_id = narrower.doc_id and pairs.narrower_id = narrower.label_id
    where broader.score >= 0.25 and narrower.score >= 0.25
)

select
    doc_id,
    label_id,
    if(score < 0.45 and (is_doubted or outdone.doc_id is not null), 0.4 * score, score)::float
        as score
from bounded
left join outdone using (doc_id, label_id);
