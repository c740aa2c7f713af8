create table if not exists warehouse_info (
    key varchar not null,
    value varchar not null
);

comment on table warehouse_info is
'One row per fact about this file: its format version, migration steps, and a digest of its views.';
