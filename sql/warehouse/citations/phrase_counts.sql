-- Takes the names of two relations: one with a column `phrase`, and one like `own_tokens`.
-- noqa: disable=LT02
create or replace macro phrase_counts(phrases, searched_tokens) as table
with wanted as (
    select distinct
        phrase,
        string_split(phrase, ' ') as terms
    from query_table(phrases)
),

wanted_words as (
    select
        phrase,
        len(terms) as count_words,
        generate_subscripts(terms, 1) - 1 as step,
        unnest(terms) as term
    from wanted
),

useful as materialized (
    select
        doc_id,
        paragraph_id,
        position,
        term
    from query_table(searched_tokens)
    where term in (select wanted_words.term from wanted_words)
),

-- Two words narrow the search enough: one alone, such as "protein", starts thousands of phrases.
word_pairs as materialized (
    select
        useful.*,
        following.term as next_term
    from useful
    inner join useful as following
        on useful.doc_id = following.doc_id and useful.position + 1 = following.position
),

expected as materialized (
    select
        word_pairs.doc_id,
        word_pairs.paragraph_id,
        word_pairs.position as start,
        word_pairs.position + wanted_words.step as position,
        wanted_words.*
    from word_pairs
    inner join wanted
        on word_pairs.term = wanted.terms[1] and word_pairs.next_term = wanted.terms[2]
    inner join wanted_words using (phrase)
),

found as (
    select
        expected.doc_id,
        expected.phrase
    from expected
    inner join useful using (doc_id, paragraph_id, position, term)
    group by expected.doc_id, expected.phrase, expected.start, expected.count_words
    having count(*) = expected.count_words
    union all
    select
        useful.doc_id,
        wanted.phrase
    from useful
    inner join wanted on useful.term = wanted.phrase
)

select
    doc_id,
    phrase,
    count(*) as count
from found
group by doc_id, phrase;

comment on macro table phrase_counts is -- noqa: PRS
'One row per document and phrase that it holds within a paragraph.';
