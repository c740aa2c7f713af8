create table if not exists records (
    record_id bigint not null,
    load_id bigint not null,
    source_kind varchar not null,
    source_key varchar not null,
    version integer not null,
    revised_at timestamp,
    pmid integer,
    pmcid varchar,
    doi varchar,
    own_id varchar,
    year integer,
    journal varchar,
    journal_id varchar,
    indexing_method varchar,
    publication_types varchar[] not null,
    has_headings boolean not null,
    has_authors boolean not null,
    has_references boolean not null,
    is_stub boolean not null,
    stub_title varchar
);

comment on table records is
'One row per article and source. Text, labels and references belong to a record.';
comment on column records.source_kind is 'medline, jats or other, in falling precedence.';
comment on column records.source_key is 'Stable. A later revision with this key replaces it.';
comment on column records.revised_at is 'For a file of the user''s own, when it was last saved.';
comment on column records.is_stub is 'Outside --text-where: its text and authors are not stored.';
