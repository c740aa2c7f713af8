create or replace view tf_idf as
with counted as ( -- noqa: ST03
    select * from combined_tf_idf(true, 'none', ['synonym'])
),

shares as (
    select
        doc_id,
        term,
        tf / sum(tf) over (partition by doc_id) as tf
    from weighted_tf
),

recalled as ( -- noqa: ST03
    select
        shares.*,
        stored_idf.idf,
        shares.tf * stored_idf.idf as tf_idf,
        stored_idf.is_kept
    from shares
    inner join stored_idf using (term)
    where checked_statistics()
)

select * from query_table(case when reads_stored_statistics() then 'recalled' else 'counted' end);

comment on view tf_idf is
'One row per row of `weighted_tf`, as a share of its document, times idf.';
comment on column tf_idf.is_kept is
'Not a stop word, in at most 70% of documents, and in at least 1% (abstracts: 3 documents).';
