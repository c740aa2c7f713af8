create table if not exists record_references (
    record_id bigint not null,
    reference_no integer not null,
    pmid integer,
    pmcid varchar,
    doi varchar,
    title varchar,
    citation varchar
);

comment on table record_references is
'One row per entry of a record''s reference list. Query `citations` instead.';
