create table if not exists rejections (
    load_id bigint not null,
    path varchar not null,
    locator varchar,
    reason varchar not null
);

comment on table rejections is 'One row per file or record that could not be loaded.';
comment on column rejections.locator is 'The place in the file; null for a whole file.';
