-- For documents that were scored without citation contexts.
create or replace table found_passages (
    doc_id bigint,
    label_id integer,
    citing_passages struct(
        pmid integer,
        doi varchar,
        title varchar,
        year integer,
        section varchar,
        text varchar,
        words varchar[]
    )[]
);
