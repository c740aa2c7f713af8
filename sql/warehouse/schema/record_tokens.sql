-- Naming each compression spares the commit from trying them all.
create table if not exists record_tokens ( -- noqa: PRS
    record_id bigint not null using compression rle,
    paragraph_no integer not null using compression rle,
    word_no integer not null using compression bitpacking,
    word_id integer not null using compression bitpacking
);

comment on table record_tokens is 'One row per word of a record. Query `tokens` instead.';
