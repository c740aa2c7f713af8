create table if not exists tombstones (
    load_id bigint not null,
    pmid integer not null,
    version integer not null,
    deleted_at timestamp
);

comment on table tombstones is
'One row per deletion by NLM. Only a record revised after it brings the PMID back.';
