-- One row per document and start of a stem that it uses only to exclude or to deny something.
create or replace table negated_stems as
with negated as (
    select
        doc_id,
        term,
        count(*) as count_negated,
        bool_and(kind = 'exclusion') as is_excluded
    from (
        select
            doc_id,
            kind,
            unnest(split_words(phrase)) as term
        from negated_phrases
    ) as listed
    group by doc_id, term
),

used as (
    select
        doc_id,
        term,
        any_value(left(stem, 5)) as stem_start,
        count(*) as count_uses
    from tokens
    semi join negated_phrases using (doc_id)
    where part != 'body'
    group by doc_id, term
)

select
    doc_id,
    used.stem_start,
    bool_and(negated.is_excluded) as is_excluded
from used
left join negated using (doc_id, term)
group by doc_id, used.stem_start
having sum(negated.count_negated) >= sum(used.count_uses);
