create or replace temp view runs as
select
    null::varchar as run_id,
    null::timestamp as finished_at,
    null::varchar as kind,
    null::varchar as name,
    null::varchar as learner,
    null::varchar[] as features,
    null::varchar as condition,
    null::json as settings,
    null::bigint as count_documents,
    null::varchar as data_fingerprint,
    null::varchar as sql_digest,
    null::double as micro_f,
    null::json as scores,
    null::double as seconds,
    null::varchar as citemesh_version
where false
union all by name
from stored_runs;

comment on view runs is 'One row per finished training or experiment.';
comment on column runs.finished_at is 'In UTC.';
comment on column runs.kind is 'train or experiment.';
comment on column runs.name is 'The folder of the model, or the name of the experiment.';
comment on column runs.condition is 'The --where that chose the documents.';
comment on column runs.data_fingerprint is 'Changes with the text or headings of those documents.';
comment on column runs.sql_digest is 'Changes with the SQL that the run used.';
comment on column runs.micro_f is 'A training''s held-out estimate, over the headings it learned.';
