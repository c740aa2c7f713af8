-- One row per document and label whose score the text bounds, whatever the ranker makes of it, or
-- on which it casts doubt.
create or replace table score_bounds as
with judged as (
    select
        doc_id,
        label_id,
        -- A common heading, such as Aged, seldom rests on the word that matched it.
        if(coalesce(finalists.prior, 0) < 0.02, statements.is_stem_only, null) as by_stem,
        -- MeSH knows more animals than `subject_words` does.
        bool_or(
            labels.is_of_animals
            and finalists.longest_match is not null
            and statements.is_stem_only is null
        ) over (partition by doc_id) as names_an_animal,
        statements.name_excluded > 0.6
        or by_stem = 2
        or (labels.is_of_animals and stated_subjects.has_false_animal and not names_an_animal)
        -- A calf has no Diarrhea, Infantile.
        or (
            stated_subjects.is_animals_only
            and labels.descriptor_class is not null
            and regexp_matches(labels.name, '\b(Infant|Child)')
        )
        -- A trial is not about trials. Until 1991 it had no publication type, and was indexed so.
        or (
            statements.is_own_study_type = 1
            and contains(labels.name, 'Trials')
            and coalesce(scored_documents.year, finalists.expected_year, 1991) >= 1991
        ) as is_ruled_out,
        -- A title has no other words to offer.
        (by_stem = 1 and scored_documents.count_abstract_words > 0)
        -- "Non-Hodgkin" denies nothing of Lymphoma, Non-Hodgkin.
        or (statements.name_negated > 0.6 and not regexp_matches(labels.name, '(?i)\bnon\b'))
        or (
            labels.descriptor_ui = 'D006801'
            and stated_subjects.count_animal > stated_subjects.count_human
            and not stated_subjects.has_human_age
        ) as is_doubted
    from statements
    inner join finalists using (doc_id, label_id)
    inner join scored_documents using (doc_id)
    inner join labels using (label_id)
    left join stated_subjects using (doc_id)
),

verdicts as (
    select * exclude (statement) from stated_labels
    union all
    select
        doc_id,
        label_id,
        if(is_ruled_out, false, null) as applies
    from judged
    where is_ruled_out or is_doubted
)

select
    doc_id,
    label_id,
    if(bool_or(applies), 0.85, 0)::float as lowest,
    if(not bool_or(applies), 0.1, 1)::float as highest,
    count(applies) = 0 as is_doubted
from verdicts
group by doc_id, label_id;
