create table if not exists tombstones (
    load_id bigint not null,
    pmid integer not null,
    version integer not null,
    deleted_at timestamp
);

comment on table tombstones is
'One row per deletion by NLM. Only a later record brings the PMID back.';
comment on column tombstones.deleted_at is 'The date of the newest record in its file, if any.';
