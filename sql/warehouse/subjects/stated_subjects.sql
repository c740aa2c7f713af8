create or replace view stated_subjects as
with found as (
    select
        doc_id,
        tokens.part,
        homonyms.is_acronym,
        case
            -- A strain of mice and a line of cells, whose names are acronyms.
            when homonyms.term is null or term in ('balb', 'mcf') then subject_words.kind
            when subject_words.kind = 'animal' then 'no animal'
        end as kind
    from tokens
    inner join subject_words using (term)
    left join homonyms using (doc_id, term)
    where tokens.part != 'body'
),

counted as (
    select
        doc_id,
        count_if(kind = 'male')::integer as count_male,
        count_if(kind = 'female')::integer as count_female,
        count_if(kind = 'both sexes')::integer as count_both_sexes,
        count_if(kind in ('human', 'patient', 'clinical'))::integer as count_human,
        count_if(kind = 'animal')::integer as count_animal,
        count_if(kind = 'age')::integer as count_age_words,
        -- An acronym may well stand in a study of cells from an animal that is never named.
        count_animal = 0
        and bool_or(kind = 'no animal')
        and (count_human > 0 or bool_or(kind = 'no animal' and not is_acronym)) as has_false_animal,
        bool_or(kind = 'human') as has_people,
        bool_or(kind = 'patient') as has_patients,
        bool_or(kind = 'animal' and part = 'title') as is_animal_in_title,
        bool_or(kind in ('human', 'patient', 'clinical') and part = 'title') as is_human_in_title
    from found
    group by doc_id
),

-- Vets speak of patients and clinical signs too.
judged as (
    select
        counted.*,
        documents.title,
        documents.abstract,
        case when count_male > 0 then 'male' else 'female' end as named_sex,
        -- "In man" is about the species.
        regexp_matches(lower(documents.title), '\b((fe)?males?|(wo)?men|woman|boys?|girls?)\b')
            as is_sex_in_title,
        case
            when has_people or count_animal = 0 then false
            when is_animal_in_title and count_animal > 1 and not has_patients then true
            else regexp_matches(
                lower(concat_ws('. ', documents.title, documents.abstract)),
                'spayed|neutered|client-owned|(canine|feline|equine|avian|veterinary) patient'
                -- The animal must be the subject, and no one's pet.
                || '|(^|\. |\bin )an? [\w-]+( \w+)?[- ]old'
                || '(\W+((fe)?male|intact|castrated|mixed.breed|domestic|thoroughbred))*'
                || '\W+(dog|cat|horse|mare|gelding|stallion|pony|cow|goat|rabbit|ferret)s?\b'
            )
        end as is_veterinary
    from counted
    inner join documents using (doc_id)
),

ages as (
    select
        doc_id,
        max(from_years) as oldest
    from stated_ages
    group by doc_id
)

select
    doc_id,
    count_male,
    count_female,
    count_both_sexes,
    case when is_veterinary then 0 else judged.count_human end as count_human,
    count_animal,
    count_age_words,
    coalesce(has_false_animal, false) as has_false_animal,
    case
        when (count_male > 0) = (count_female > 0) then null
        when is_sex_in_title and count_male + count_female > count_both_sexes then named_sex
        when count_both_sexes > 0 then null
        -- A share, as in "62% were men" or "40 patients (12 women)", implies the other sex.
        when
            regexp_matches(
                lower(abstract),
                '(%\)?|percent|\bwere|\bmostly|\bincluding \d+|[(;,:] ?\d+|\bmore \w+ in)'
                || '( (of them|were|was|are))? (\w+ )?(male|female|men|women|boy|girl)'
                || '|(male|men|women|boy|girl)s?\W+(n ?= ?\d+\W+|accounted for )?[\d.]+ ?%'
            )
            then null
        when
            regexp_matches(
                lower(abstract),
                '(\bold,?|\d|\bhealthy|\b(two|three|four|five|six|seven|eight|nine|ten))'
                || ' ([\w-]+ ){0,2}((fe)?males?|(wo)?m[ae]n|boys?|girls?|lady|gentleman)\b'
                || '|\ba (young |elderly )?((fe)?male patient|(wo)?man|boy|girl)\b'
                || '|(menopausal|pregnant) women|\b(wo)?men (with|who|aged|undergoing)\b'
                || '|old (\w+ )?(gelding|stallion|mare|filly)|spayed'
                || '|male ([\w/-]+ ){0,3}(rats|mice|subjects|volunteers|participants)'
            )
            then named_sex
    end as only_sex,
    -- A 58-year-old who was bitten by a dog is no animal.
    coalesce(ages.oldest >= 30, false) as has_human_age,
    not has_human_age
    and (
        is_veterinary
        or (count_animal > 1 and judged.count_human = 0)
        -- People may come up in passing, as in "a model for human infants".
        or (
            is_animal_in_title
            and not is_human_in_title
            and judged.count_human <= least(count_animal, 3)
        )
    )
    -- What an animal gives to people is no study of it.
    and not regexp_matches(
        lower(coalesce(title, '')),
        '(rat|cat|dog).(bite|scratch)|(milk|fish) allerg|fish (oil|intake|consumption)'
        || '|(salted|fatty|oily|raw) fish|equine o?estrogen|porcine (valve|bioprosth)'
    ) as is_animals_only
from judged
left join ages using (doc_id);

comment on view stated_subjects is
'One row per document whose title or abstract has any of the `subject_words`: their counts, and
what follows plainly from them.';
comment on column stated_subjects.only_sex is 'male or female, if the text is about one sex.';
comment on column stated_subjects.has_false_animal is
'Its only words for animals are `homonyms`, such as the CAT score.';
comment on column stated_subjects.has_human_age is 'It states an age of 30 years or more.';
