create table if not exists record_headings (
    record_id bigint not null,
    descriptor_ui varchar,
    name varchar,
    is_major boolean not null,
    qualifiers struct(qualifier_ui varchar, name varchar, is_major boolean)[] not null,
    vocabulary varchar
);

comment on table record_headings is
'One row per heading as a record gives it: by id, by name or both. Query `headings` instead.';
comment on column record_headings.vocabulary is 'Null unless the source names it.';
