create table if not exists record_keywords (
    record_id bigint not null,
    keyword_no integer not null,
    keyword varchar not null
);

comment on table record_keywords is 'One row per keyword of a record. Query `keywords` instead.';
