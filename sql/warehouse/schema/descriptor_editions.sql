create table if not exists descriptor_editions (
    load_id bigint not null,
    edition integer,
    descriptor_ui varchar not null,
    name varchar not null,
    has_details boolean not null,
    descriptor_class integer not null,
    scope_note varchar,
    tree_numbers varchar[] not null,
    terms struct(term varchar, is_synonym boolean, is_permuted boolean)[] not null
);

comment on table descriptor_editions is
'One row per descriptor and MeSH file loaded, as that file gives it. Query `descriptors` instead.';
comment on column descriptor_editions.has_details is 'False if the file has only ids and names.';
