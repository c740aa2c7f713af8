-- One row per finalist: what the text states of its subjects, of its own kind, and of this label.
create or replace table statements as
with negated_names as (
    select
        doc_id,
        label_id,
        sum(label_words.share)::float as name_negated,
        sum(label_words.share * negated_stems.is_excluded::integer)::float as name_excluded
    from finalists
    inner join label_words using (label_id)
    inner join negated_stems using (doc_id, stem_start)
    -- STING is no sting, but it is the STING Protein.
    where not (label_words.is_acronym and negated_stems.is_acronym)
    group by doc_id, label_id
),

ages as (
    select
        doc_id,
        min(from_years) as youngest,
        max(to_years) as oldest
    from stated_ages
    group by doc_id
)

select
    doc_id,
    label_id,
    stated_labels.applies::integer as is_stated,
    stated_subjects.count_human,
    stated_subjects.count_animal,
    stated_subjects.is_animals_only::integer as is_animals_only,
    case labels.descriptor_ui
        when 'D008297' then stated_subjects.count_male - stated_subjects.count_female
        when 'D005260' then stated_subjects.count_female - stated_subjects.count_male
    end as sex_lead,
    -- In years. Below 0, the stated ages overlap the label's.
    greatest(age_groups.from_years - ages.oldest, ages.youngest - age_groups.below_years)::float
        as age_gap,
    negated_names.name_negated,
    negated_names.name_excluded,
    1 + stem_matches.names_another::integer as is_stem_only,
    case
        when labels.name like '% as Topic' then (stated_study_types.study_type = 'trial')::integer
    end as is_own_study_type
from finalists
inner join labels using (label_id)
left join stated_labels using (doc_id, label_id)
left join stated_subjects using (doc_id)
left join stated_study_types using (doc_id)
left join ages using (doc_id)
left join age_groups on labels.descriptor_ui = age_groups.descriptor_ui
left join negated_names using (doc_id, label_id)
left join stem_matches using (doc_id, label_id);
