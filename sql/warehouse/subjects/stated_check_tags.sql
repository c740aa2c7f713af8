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
        bool_or(is_exact and is_overlapping and (is_within or kind != 'decade')) as is_covered,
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
    ages.is_covered as applies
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
        when ages.is_covered then documents.year is null or documents.year >= ages.first_year
        else ages.is_apart and stated_subjects.count_age_words = 0
    end
union all
select
    doc_id,
    unnest(['D008297', 'D005260']) as descriptor_ui,
    unnest([only_sex = 'male', only_sex = 'female']) as applies
from stated_subjects
where only_sex is not null
union all
select
    doc_id,
    age_groups.descriptor_ui,
    false as applies
from stated_subjects
cross join age_groups
where stated_subjects.is_animals_only
union all
select
    doc_id,
    unnest(['D006801', 'D000818']) as descriptor_ui,
    unnest([false, true]) as applies
from stated_subjects
where is_animals_only and count_human = 0;

comment on view stated_check_tags is
'One row per heading of sex, age or species that a text plainly calls for or rules out.';
