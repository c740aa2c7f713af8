create table if not exists document_paragraphs (
    doc_id bigint not null,
    section_id integer not null,
    paragraph_id integer not null,
    part enum('title', 'abstract', 'body') not null,
    words_before integer not null,
    record_id bigint not null,
    paragraph_no integer not null
);

comment on table document_paragraphs is
'One row per paragraph of a document: the record that supplies it. Query `paragraphs` instead.';
