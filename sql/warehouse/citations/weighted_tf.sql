create or replace view weighted_tf as
select * from combined_tf(true, 'none', ['synonym']);

comment on view weighted_tf is
'One row per document and word of its own text or its citation contexts.';
comment on column weighted_tf.tf is 'document_tf plus citation_tf, as `combining` says.';
comment on column weighted_tf.citation_tf is 'The count in contexts, weighted as `weighting` says.';
