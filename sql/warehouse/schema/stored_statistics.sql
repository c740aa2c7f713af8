create table if not exists stored_statistics (
    sources varchar not null,
    last_record_id bigint not null
);

comment on table stored_statistics is
'At most one row: when ingest last filled `stored_term_profile` and `stored_idf`.';
comment on column stored_statistics.sources is 'A digest of what they were counted from.';
