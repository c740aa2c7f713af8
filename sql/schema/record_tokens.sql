create table if not exists record_tokens (
    record_id bigint not null,
    paragraph_no integer not null,
    word_no integer not null,
    word_id integer not null
);

comment on table record_tokens is 'One row per word of a record. Query `tokens` instead.';
