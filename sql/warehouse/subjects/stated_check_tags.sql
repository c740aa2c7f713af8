create or replace view stated_check_tags as
with compared as (
    select
        stated_ages.*,
        age_groups.descriptor_ui,
        age_groups.first_year,
        stated_ages.from_years < age_groups.below_years
        and stated_ages.to_years >= age_groups.from_years as is_overlapping,
        stated_ages.from_years >= age_groups.from_years
        and stated_ages.to_years < age_groups.below_years as is_within
    from stated_ages
    cross join age_groups
),

ages as (
    select
        doc_id,
        descriptor_ui,
        -- A woman in her 60s is Middle Aged or Aged, and the text does not say which.
        min(phrase) filter (
            where case
                when kind in ('decade', 'mean', 'minimum') then is_within
                else is_exact and is_overlapping
            end
        ) as covering_phrase,
        bool_and(is_exact and not is_overlapping) as is_apart,
        min(from_years) as youngest,
        max(to_years) as oldest,
        any_value(first_year) as first_year
    from compared
    group by doc_id, descriptor_ui
)

select
    doc_id,
    ages.descriptor_ui,
    ages.covering_phrase is not null as applies,
    'the age “' || ages.covering_phrase || '”' as statement
from ages
inner join stated_subjects using (doc_id)
inner join documents using (doc_id)
where
    (stated_subjects.count_animal = 0 or ages.youngest >= 30)
    and (
        stated_subjects.count_human > 0
        -- A "male" may be an animal that no list names, but hardly one of this age.
        or (ages.oldest >= 18 and stated_subjects.count_male + stated_subjects.count_female > 0)
    )
    and case
        when applies then documents.year is null or documents.year >= ages.first_year
        -- A case report may well say once that the disease is one of childhood.
        else
            ages.is_apart
            and stated_subjects.count_age_words <= (ages.youngest = ages.oldest)::integer
    end
union all
select
    doc_id,
    unnest(['D008297', 'D005260']) as descriptor_ui,
    unnest([only_sex = 'male', only_sex = 'female']) as applies,
    only_sex || ' subjects only' as statement
from stated_subjects
where only_sex is not null
union all
select
    doc_id,
    age_groups.descriptor_ui,
    false as applies,
    'animals only' as statement
from stated_subjects
cross join age_groups
where stated_subjects.is_animals_only
union all
select
    doc_id,
    unnest(['D006801', 'D000818']) as descriptor_ui,
    unnest([false, true]) as applies,
    'animals only' as statement
from stated_subjects
where is_animals_only
union all
select
    doc_id,
    'D006801' as descriptor_ui,
    true as applies,
    'people' as statement
from stated_subjects
where has_false_animal or (has_human_age and count_human > 0);

comment on view stated_check_tags is
'One row per heading of sex, age or species that a text plainly calls for or rules out.';
comment on column stated_check_tags.statement is 'What the text speaks of, in a few words.';
