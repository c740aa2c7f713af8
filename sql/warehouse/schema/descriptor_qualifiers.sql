create table if not exists descriptor_qualifiers (
    load_id bigint not null,
    edition integer,
    descriptor_ui varchar not null,
    qualifiers struct(qualifier_ui varchar, name varchar, abbreviation varchar)[] not null
);

comment on table descriptor_qualifiers is
'One row per descriptor and MeSH file that lists its qualifiers. Query `allowable_qualifiers`.';
