create table if not exists record_documents (
    record_id bigint not null,
    doc_id bigint not null
);

comment on table record_documents is 'One row per record: the document that it belongs to.';
