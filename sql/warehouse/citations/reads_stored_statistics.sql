-- DuckDB would run both branches of a view that chose by `statistics_state`. A variable is
-- known while it plans.
create or replace macro reads_stored_statistics() as -- noqa: PRS
coalesce(getvariable('stored_statistics')::boolean, false)
and getvariable('window_words') is null
and getvariable('as_of_year') is null
and getvariable('document_text') is null;

comment on macro reads_stored_statistics is -- noqa: PRS
'Whether this connection takes the stored statistics in place of counting the corpus.';
