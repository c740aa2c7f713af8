create table if not exists loaded_concepts (
    vocabulary varchar not null,
    concept_id varchar not null,
    name varchar not null,
    notation varchar,
    scope_note varchar,
    is_current boolean not null,
    replaced_by varchar,
    translations struct(language varchar, label varchar, is_preferred boolean)[],
    load_id bigint not null
);

comment on table loaded_concepts is
'One row per concept of a vocabulary other than MeSH. Query `vocabulary_concepts` instead.';
comment on column loaded_concepts.replaced_by is
'For a deprecated concept: the one that a record''s label now stands for.';
comment on column loaded_concepts.translations is 'Its labels in languages other than English.';
