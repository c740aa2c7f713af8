-- What compare_records.sql needs to know of each record in compared_pairs.
create or replace temp table described_records as
with worded as (
    select
        record_id,
        load_id,
        year,
        title as full_title,
        string_split(spaced_words(strip_accents(title)), ' ') as in_title,
        string_split(spaced_words(strip_accents(abstract)), ' ') as in_abstract,
        (select list(stop_words.term) from stop_words) as stop_list
    from record_texts
    where record_id in (select unnest([pair.record_id, pair.other_id]) from compared_pairs as pair)
)

select
    worded.record_id,
    worded.load_id,
    worded.year,
    list_has_all(in_abstract, ['the', 'of']) as has_english_abstract,
    -- A word's first letters are its stem in most languages.
    list_distinct([ -- noqa: PRS
        left(w, 5) for w in in_title if w != '' and not list_contains(stop_list, w)
    ]) as title_words,
    list_distinct([left(w, 5) for w in in_abstract if length(w) > 4]) as abstract_words,
    regexp_matches(full_title, '^\[.*\]\.?$') as is_translated, -- As PubMed marks it.
    case
        when list_has_any(in_title, ['the', 'of', 'and', 'with', 'for', 'from']) then 'English'
        when
            regexp_matches(full_title, '[^\P{L}\p{Latin}]{4}')
            or list_has_any(in_title, string_split(
                'der die das und bei von fur mit zur im eine de la le les des du et chez dans une '
                || 'el en y los las del por con da dos em di della nei van het bij och hos og ve '
                || 'w z u na',
                ' '
            ))
            then 'other'
    end as title_language,
    nullif(regexp_extract_all(lower(strip_accents(record_authors.last_name)), '[a-z]{2,}'), [])
        as first_author
from worded
left join record_authors
    on worded.record_id = record_authors.record_id and record_authors.author_no = 1;
