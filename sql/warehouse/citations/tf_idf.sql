create or replace view tf_idf as
select * from combined_tf_idf(true, 'none', ['synonym']);

comment on view tf_idf is
'One row per row of `weighted_tf`, as a share of its document, times idf.';
comment on column tf_idf.is_kept is
'Not a stop word, in at most 70% of documents, and in at least 1% (abstracts: 3 documents).';
