-- One row per concept and way to write it. A text has "IL-33" where MeSH has "IL33 protein, human".
create or replace table concept_spellings as
with names as (
    select
        concept_id,
        name as term,
        true as is_preferred
    from concepts
    where strlen(name) <= 80
    union all
    select
        concepts.concept_id,
        supplementary_terms.term,
        false as is_preferred
    from supplementary_terms
    inner join concepts using (concept_ui)
),

shortened as (
    select
        concept_id,
        is_preferred,
        case
            when contains(term, ', ')
                then regexp_replace(term, '( protein| microRNA), .*|, (human|mouse|rat)$', '')
            else term
        end as short,
        short != term as is_shortened
    from names
),

spelled as (
    select
        concept_id,
        is_preferred,
        is_shortened,
        unnest(case
            when regexp_full_match(short, '[A-Za-z]{2,6}[ -]?\d+[A-Za-z]?')
                then [
                    regexp_replace(short, '[ -]?(\d+)', '\1'),
                    regexp_replace(short, '[ -]?(\d+)', '-\1')
                ]
            else [short]
        end) as term
    from shortened
    where strlen(short) >= 3
)

select
    (row_number() over ())::integer as spelling_no,
    concept_id,
    term,
    bool_or(is_preferred) as is_preferred,
    bool_and(is_shortened) as is_shortened
from spelled
group by concept_id, term;
