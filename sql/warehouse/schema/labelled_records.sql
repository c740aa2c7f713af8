create table if not exists labelled_records (
    doc_id bigint not null,
    record_id bigint not null,
    precedence integer not null
);

comment on table labelled_records is
'One row per record with labels, for documents that have several. Query `document_labels` instead.';
comment on column labelled_records.precedence is
'From 1. The first record with labels from a vocabulary supplies all of them.';
