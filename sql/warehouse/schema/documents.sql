create table if not exists documents ( -- noqa: PRS
    doc_id bigint not null,
    pmid integer,
    pmcid varchar,
    doi varchar,
    own_id varchar,
    title varchar,
    abstract varchar using compression uncompressed,
    year integer,
    journal varchar,
    journal_id varchar,
    indexing_method varchar,
    publication_types varchar[] not null,
    has_body boolean not null,
    is_stub boolean not null,
    text_key bigint not null,
    title_key bigint,
    headings_record_id bigint,
    authors_record_id bigint,
    references_record_id bigint
);

comment on table documents is 'One row per article, merged across sources by PMID, PMCID or DOI.';
comment on column documents.doc_id is
'The PMID if there is one, else a negative number made from the best identifier.';
comment on column documents.doi is 'In lower case, without a resolver''s address.';
comment on column documents.own_id is 'The id that the user''s file gave.';
comment on column documents.abstract is 'Null if none. A blank line separates its parts.';
comment on column documents.journal_id is 'NLM''s unique id of the journal.';
comment on column documents.indexing_method is
'Automated or Curated for machine indexing; null or Manual for human indexing.';
comment on column documents.is_stub is
'Left out by `ingest --text-where`: it has a title, headings and references, but no tokens.';
comment on column documents.title_key is 'By which a reference without identifiers finds it.';
comment on column documents.text_key is
'From title and abstract: equal for copies of a text, and the basis of every split.';
comment on column documents.headings_record_id is 'The record that supplies the headings.';
comment on column documents.authors_record_id is 'The record that supplies the authors.';
comment on column documents.references_record_id is 'The record that supplies the references.';
