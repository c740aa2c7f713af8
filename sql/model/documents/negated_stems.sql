-- One row per document and start of a stem that it uses only to exclude or to deny something. An
-- acronym that is no label's counts as excluded.
create or replace table negated_stems as
with listed as (
    select
        doc_id,
        kind = 'exclusion' as is_excluded,
        unnest(split_words(phrase)) as term,
        false as is_acronym
    from negated_phrases
    union all
    select
        doc_id,
        true as is_excluded,
        term,
        is_acronym
    from misleading_words
    where is_acronym
),

negated as (
    select
        doc_id,
        term,
        count(*) as count_negated,
        bool_or(is_acronym) as is_acronym,
        bool_and(is_excluded) as is_excluded
    from listed
    group by doc_id, term
),

used as (
    select
        doc_id,
        term,
        any_value(left(stem, 5)) as stem_start,
        count(*) as count_uses
    from tokens
    semi join listed using (doc_id)
    where part != 'body'
    group by doc_id, term
)

select
    doc_id,
    used.stem_start,
    bool_and(negated.is_excluded) as is_excluded,
    bool_and(negated.is_acronym) as is_acronym
from used
left join negated using (doc_id, term)
group by doc_id, used.stem_start
having bool_and(coalesce(negated.is_acronym or negated.count_negated >= used.count_uses, false));
