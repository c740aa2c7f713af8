create table if not exists mesh_descriptors (
    descriptor_ui varchar not null,
    name varchar not null,
    descriptor_class integer not null,
    scope_note varchar,
    edition integer,
    is_current boolean not null,
    load_id bigint not null
);

comment on table mesh_descriptors is
'One row per descriptor of any MeSH file loaded. Query `descriptors` instead.';
