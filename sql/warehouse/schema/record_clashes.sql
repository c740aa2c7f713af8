create table if not exists record_clashes (
    record_id bigint not null,
    kind enum('pmid', 'pmcid', 'doi', 'id') not null,
    identifier varchar not null,
    holder_id bigint not null,
    work_key bigint not null
);

comment on table record_clashes is
'One row per identifier that a record gives but another work holds. Query `clashes` instead.';
comment on column record_clashes.identifier is 'For an id of the user''s own, the source_key.';
comment on column record_clashes.holder_id is 'The record that keeps the identifier.';
comment on column record_clashes.work_key is 'From its text, by which copies of it still merge.';
