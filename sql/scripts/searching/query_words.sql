-- One row per text of `queries` and word, counted as `stem_counts` counts those of a document.
with listed as (
    select
        query_no,
        unnest(split_words(concat_ws(' ', title, title, abstract))) as term,
        len(split_words(concat_ws(' ', title, abstract))) as count_words
    from queries
)

select
    query_no,
    count_words,
    plain_spelling(term) as spelling,
    count(*) as tf
from listed
anti join stop_words using (term)
where regexp_matches(term, '\pL')
group by query_no, count_words, term;
