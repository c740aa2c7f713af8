create or replace temp view predictions as
select
    null::varchar as set_name,
    null::bigint as doc_id,
    null::varchar as descriptor_ui,
    null::varchar as name,
    null::float as score,
    null::bigint as rank,
    null::varchar as reason,
    null::varchar as model,
    null::timestamp as predicted_at,
    null::boolean as major,
    null::double as major_score,
    null::varchar as major_reason,
    null::struct(ui varchar, name varchar, score double, reason varchar)[] as qualifiers,
    null::struct(ui varchar, name varchar, score double, reason varchar)[] as publication_types,
    null::struct(ui varchar, name varchar, score double, reason varchar)[] as concepts
where false
union all by name
from stored_predictions;

comment on view predictions is
'One row per heading that a model suggested under `predict --store`. None is in `headings`.';
comment on column predictions.set_name is 'The name given to --store.';
comment on column predictions.reason is 'Set if stored with --explain.';
comment on column predictions.predicted_at is 'In UTC.';
comment on column predictions.major is
'A major topic. This and the later columns are null if the model did not learn them.';
comment on column predictions.publication_types is 'The document''s, repeated on each of its rows.';
comment on column predictions.concepts is 'The document''s supplementary concepts, likewise.';
