create table if not exists words (
    word_id integer not null,
    term varchar not null,
    stem varchar not null,
    stem_key bigint not null
);

comment on table words is 'One row per distinct word ever loaded, with its Snowball stem.';
comment on column words.stem_key is 'A number for the stem that is the same in every warehouse.';
