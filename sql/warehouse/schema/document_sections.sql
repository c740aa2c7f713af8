create table if not exists document_sections (
    doc_id bigint not null,
    section_id integer not null,
    part enum('title', 'abstract', 'body') not null,
    record_id bigint not null,
    section_no integer not null
);

comment on table document_sections is
'One row per section of a document: the record that supplies it. Query `sections` instead.';
