create table if not exists loads (
    load_id bigint not null,
    path varchar not null,
    format varchar,
    digest varchar not null,
    modified_at timestamp not null,
    loaded_at timestamp not null,
    reader_version integer default 1,
    vocabulary varchar default 'MeSH'
);

comment on table loads is 'One row per file read, in the order of loading.';
comment on column loads.format is 'Null if the file was rejected.';
comment on column loads.digest is 'Of the bytes and the read options. A repeated file is skipped.';
comment on column loads.reader_version is
'Of the readers that loaded it. Newer readers do not skip the file.';
comment on column loads.vocabulary is 'In which the names of its labels are looked up.';
