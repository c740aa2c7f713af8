create table if not exists qualifier_editions (
    load_id bigint not null,
    edition integer,
    qualifier_ui varchar not null,
    name varchar not null,
    abbreviation varchar,
    scope_note varchar,
    tree_numbers varchar[] not null
);

comment on table qualifier_editions is
'One row per qualifier and qualifier file loaded. Query `qualifiers` instead.';
