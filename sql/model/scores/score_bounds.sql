-- One row per document and label whose score the text bounds, whatever the ranker makes of it.
create or replace table score_bounds as
with verdicts as (
    select * from stated_labels
    union all
    select
        doc_id,
        label_id,
        false as applies
    from statements
    inner join finalists using (doc_id, label_id)
    inner join scored_documents using (doc_id)
    inner join labels using (label_id)
    where
        statements.name_excluded > 0.6
        -- A common heading, such as Aged, seldom rests on the word that matched it.
        or (statements.is_stem_only = 2 and coalesce(finalists.prior, 0) < 0.02)
        -- A trial is not about trials. Until 1991 it had no publication type, and was indexed so.
        or (
            statements.is_own_study_type = 1
            and contains(labels.name, 'Trials')
            and coalesce(scored_documents.year, finalists.expected_year, 1991) >= 1991
        )
)

select
    doc_id,
    label_id,
    if(bool_or(applies), 0.85, 0)::float as lowest,
    if(bool_or(applies), 1, 0.1)::float as highest
from verdicts
group by doc_id, label_id;
