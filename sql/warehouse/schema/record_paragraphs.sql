-- Compressing the text would take a fifth of an ingest, to save a third of the file.
create table if not exists record_paragraphs ( -- noqa: PRS
    record_id bigint not null,
    section_no integer not null,
    paragraph_no integer not null,
    count_words integer not null,
    marked_text varchar not null using compression uncompressed
);

comment on table record_paragraphs is
'One row per paragraph of a record. Query `paragraphs` instead.';
comment on column record_paragraphs.marked_text is
'Verbatim, with each citation marker between U+FDD0 and U+FDD1.';
