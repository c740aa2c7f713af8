create or replace view stated_ages as
with phrases as (
    select
        doc_id,
        unnest(regexp_extract_all(
            replace(lower(concat_ws('. ', title, abstract)), '–', '-'),
            -- As in "58-year-old", "over 65 years of age" and "6 to 8 weeks old".
            '(\b(over|under|above|below|than|least) |[<>≥≤] ?)?'
            || '(\b\d[\d.]*(,\d{3})*(-? ?(-|to|and) ?\d[\d.]*)?|\b([a-z]+ty[- ])?[a-z]+)'
            || '[- ]?(year|yr|month|week|wk|day)s?[- ](olds?|of age)\b( (or|and) (old|young)er)?'
            -- Things have ages too. Such a phrase is dropped below.
            || '( (embryo|fo?etus|culture|wound|fracture|scar|lesion|tree|plant|seedling|forest'
            || '|problem|question|hypothesis|theory)(e?s)?\b)?'
            -- As in "72 y/o", "9-mo-old" and "in her late 60s".
            || '|\b\d[\d.]*[- ]?((y|mo)[- ]old|y[/.]?o)\b'
            || '|\bin (his|her) (early |mid[- ]|late )?([2-9]0s|[a-z]+ties)\b'
            || '|\b(octogenarian|nonagenarian|centenarian)|\b\d+ years (and|or) (older|over)\b'
            -- As in "aged 35 to 60 years" and "mean age 54 ± 9 years (range 23-78)".
            || '|\b((mean|median|average|gestational|bone|(wo)?man|boy|girl|patient),? )?age[ds]?'
            || '([ ,:=(<>≥≤]|of|was|were|rang(e|es|ed|ing)|from|between|over|under|above|below)+'
            || '\d[\d.]*( ?(±|\+/-) ?\d[\d.]*)?( ?(year|yr|month|week|wk|day)s?)?'
            || '([ ,;(]+range[ ,:]*\d[\d.]*( ?(month|week|day)s?)?)?( ?(-|to|and) ?\d[\d.]*)?'
            || '( ?(year|yr|month|week|wk|day)s?)?( (or|and) (older|over|above|younger|under))?'
        )) as phrase
    from documents
),

-- Each step is a query of its own, since DuckDB copies an expression wherever its alias is used.
cores as (
    select
        doc_id,
        phrase,
        case phrase
            when 'octogenarian' then 'in 80s'
            when 'nonagenarian' then 'in 90s'
            when 'centenarian' then 'in 100s'
            else replace(
                regexp_replace(regexp_replace(phrase, '^.*\d.*range', ''), '(±|\+/-) ?[\d.]+', ''),
                'ties', 'ty'
            )
        end as core
    from phrases
    where not regexp_matches(phrase, '^(gestational|bone|000)|,\d{3}|(olds?|of age) \w+$')
),

parts as (
    select
        *,
        regexp_extract_all(core, '\d+(?:\.\d+)?')::double[] as numbers,
        list_transform(
            regexp_extract_all(core, 'year|yr|mo|week|wk|day'),
            lambda unit: case unit[1] when 'y' then 1 when 'm' then 12 when 'w' then 52 else 365 end
        ) as per_year
    from cores
),

lows as (
    select
        *,
        coalesce(numbers[1], spelled_number(core)) / coalesce(per_year[1], 1) as low
    from parts
),

ranges as (
    select
        *,
        coalesce(numbers[2] / coalesce(per_year[-1], 1), low) as high,
        case
            when len(numbers) = 2 then 'range'
            when starts_with(core, 'in ') then 'decade'
            when regexp_matches(core, '^(mean|median|average)') then 'mean'
            when regexp_matches(core, 'over|above|older|least|[>≥]') then 'minimum'
            when regexp_matches(core, 'under|below|younger|[<≤]') then 'maximum'
            when contains(core, 'than') then 'limit'
            else 'age'
        end as kind
    from lows
)

select
    doc_id,
    phrase,
    kind,
    case
        when kind = 'maximum' then 0
        when kind = 'decade' and contains(core, 'late') then low + 5
        else low
    end as from_years,
    case
        when kind = 'minimum' then 120
        when kind = 'decade' and contains(core, 'early') then low + 4
        when kind = 'decade' then low + 9
        else high
    end as to_years,
    kind in ('range', 'decade') or phrase like '%-old'
    or kind = 'age' and regexp_matches(phrase, '[^s] old$|y[/.]?o$|^\w+,? aged') as is_exact
from ranges
where low <= high and high <= 120;

comment on view stated_ages is 'One row per age or range of ages in a title or abstract.';
comment on column stated_ages.kind is
'age, range, decade, mean, minimum, maximum, or limit where it is not clear on which side.';
comment on column stated_ages.is_exact is
'It gives one subject''s age, or the range of them all, unlike a mean or "at 6 months of age".';
