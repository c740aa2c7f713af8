create table if not exists record_authors (
    record_id bigint not null,
    author_no integer not null,
    last_name varchar not null,
    fore_name varchar,
    initials varchar,
    affiliations varchar[] not null
);

comment on table record_authors is 'One row per author of a record. Query `authors` instead.';
