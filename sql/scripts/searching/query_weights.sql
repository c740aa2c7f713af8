-- Okapi BM25 (Robertson and Zaragoza 2009), with k1 = 1.2 and b = 0.75.
create temp macro saturated(tf, count_words, mean_words) as
tf / (tf + 1.2 * (0.25 + 0.75 * count_words / mean_words));

create temp table corpus_size as
select
    count(*) as count_documents,
    avg(count_words) as mean_words
from text_lengths;

-- The 50 weightiest stems of each query, scaled so that a copy of the query scores 1.
create temp table query_weights as
with frequencies as (
    select
        stem_no,
        count(*) as count_documents
    from stem_counts
    group by stem_no
),

weighted as (
    select
        query_stems.query_no,
        query_stems.list_no,
        stem_no,
        coalesce(frequencies.count_documents, 0) as df,
        saturated(query_stems.tf, query_stems.count_words, corpus_size.mean_words) as own_match,
        query_stems.tf * ln(1 + (corpus_size.count_documents - df + 0.5) / (df + 0.5)) as weight
    from query_stems
    left join frequencies using (stem_no)
    cross join corpus_size
    qualify row_number() over (
        partition by query_stems.query_no order by df = 0 asc, weight desc, stem_no asc
    ) <= 50
),

scaled as (
    select
        list_no,
        stem_no,
        weight / sum(weight * own_match) over (partition by query_no)
        / count(distinct query_no) over (partition by list_no) as weight
    from weighted
)

-- Whole numbers add up alike in any order, so ties fall the same way on every run.
select
    list_no,
    stem_no,
    sum((1e9 * weight)::bigint)::bigint as billionths
from scaled
group by list_no, stem_no;
