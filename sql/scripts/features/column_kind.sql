-- What a column of a user's table holds, judged by its `own_values`. A `key` is something that a
-- new document can be looked up by. `plain` is numbers or a few short categories. The rest is
-- `other`. Real lists have odd entries, so nine values in ten decide.
with listed as (
    select distinct lower(trim(value)) as entry
    from own_values
    where trim(value) != ''
),

known as (
    select lower(term) as entry from concept_terms
    union all
    select lower(concept_id) as entry from concept_terms
    union all
    select lower(name) as entry from descriptors
    union all
    select lower(tree_number) as entry from tree_numbers
    union all
    select lower(unnest([journal, journal_id])) as entry from documents
),

identifiers as (
    select lower(unnest([own_id, doi, pmcid])) as entry from documents
    union all
    -- Smaller numbers are as likely to be counts.
    select doc_id::varchar as entry from documents
    where abs(doc_id) >= 10000
),

titles as (
    select regexp_replace(lower(title), '[^\pL\pN]', '', 'g') as letters
    from documents
    where contains(title, ' ')
),

judged as (
    select
        entry,
        try_cast(entry as double) as amount,
        coalesce(entry in (select known.entry from known), false) as is_known,
        coalesce(
            regexp_replace(entry, '\.0+$', '') in (select identifiers.entry from identifiers)
            or regexp_replace(entry, '[^\pL\pN]', '', 'g') in (select titles.letters from titles),
            false
        ) as is_identifier,
        -- A short phrase has up to six words and four digits, and is no DOI or digest.
        amount is null
        and regexp_full_match(entry, '\S{1,60}(\s+\S{1,60}){0,5}')
        and regexp_matches(entry, '\pL')
        and not regexp_matches(entry, '(\d.*){5}|^10\.\d+/|[0-9a-f]{12}|\S{20}=$') as is_phrase,
        regexp_full_match(entry, '[cdmq]\d{6,9}|(18|19|20)\d\d') as is_heading_id_or_year
    from listed
)

select
    case
        when
            count_if(is_known or (is_phrase or is_heading_id_or_year) and not is_identifier)
            >= 0.9 * count(*) then 'key'
        -- Users' own ids may be 1, 2, 3, which weights are too.
        when
            count_if(is_identifier and (amount is null or abs(amount) >= 10000))
            >= 0.5 * count(*) then 'other'
        when count_if(abs(amount) < 1e12 or not isfinite(amount)) = count(*) then 'plain'
        when count(*) <= 20 and max(length(entry)) <= 10 or count(*) = 0 then 'plain'
        else 'other'
    end as kind
from judged;
