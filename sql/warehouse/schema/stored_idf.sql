create table if not exists stored_idf (
    term varchar not null,
    idf double not null,
    is_kept boolean not null
);

comment on table stored_idf is 'One row per word of `tf_idf`, when last counted.';
