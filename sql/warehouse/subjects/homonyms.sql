create or replace view homonyms as
with texts as (
    select
        doc_id,
        unnest([title, abstract]) as text,
        concat_ws(' ', title, abstract, '') as whole_text
    from documents
),

found as (
    select
        doc_id,
        whole_text,
        unnest(regexp_extract_all(
            text,
            '\b([A-Z]{3,5}s?|(?i:computer m(ouse|ice)|mouse (click|cursor)s?|(both|his|her) calves'
            || '|calves and (thighs|ankles|feet)|(thighs|ankles|feet) and calves'
            || '|(maxillary|mandibular|impacted|permanent|deciduous) canines?'
            || '|canine (tooth|teeth|retraction)|chicken.pox|swine.flu|cat.eye syndrome'
            || '|labrador retrievers?))\b'
        )) as phrase
    from texts
    -- Capitals mark an acronym only among small letters.
    where regexp_matches(text, '[a-z]')
),

words as (
    select
        *,
        regexp_full_match(phrase, '[A-Z]+s?') as is_acronym,
        unnest(case
            when is_acronym then [lower(phrase)]
            when phrase ilike '%canine%' then ['canine', 'canines']
            else regexp_extract_all(lower(phrase), 'mouse|mice|calves|chicken|swine|cat|labrador')
        end) as term
    from found
)

select distinct
    doc_id,
    term,
    is_acronym
from words
where not (
    is_acronym
    and (contains(whole_text, ' ' || term || ' ') or contains(whole_text, ' ' || term || 's'))
);

comment on view homonyms is
'One row per document and word that does not mean there what it usually does: an acronym such as
CAT or FISH, or the "mouse" of a computer.';
