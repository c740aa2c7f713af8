create table if not exists set_members (
    name varchar not null,
    chosen_by varchar not null,
    pmid integer,
    pmcid varchar,
    doi varchar,
    doc_id bigint
);

comment on table set_members is
'One row per article of a set that a fetch froze, loaded or not. Query `document_sets` instead.';
comment on column set_members.chosen_by is 'The option that found the members.';
