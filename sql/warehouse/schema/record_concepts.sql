create table if not exists record_concepts (
    record_id bigint not null,
    concept_ui varchar,
    name varchar not null,
    kind varchar not null
);

comment on table record_concepts is
'One row per substance or supplementary concept as a record gives it. Query `listed_concepts`.';
