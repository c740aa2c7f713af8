create table if not exists heading_names (
    name varchar not null,
    descriptor_ui varchar,
    vocabulary varchar default 'MeSH',
    file_vocabulary varchar default 'MeSH'
);

comment on table heading_names is
'One row per label that some record gives by name alone, or by URI. A null id means unresolved.';
comment on column heading_names.file_vocabulary is
'The `loads.vocabulary` of the files in which it has this meaning.';
