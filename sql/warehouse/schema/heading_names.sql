create table if not exists heading_names (
    name varchar not null,
    descriptor_ui varchar
);

comment on table heading_names is
'One row per heading that some record gives by name alone. A null id means it is unresolved.';
