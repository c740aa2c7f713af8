create table if not exists record_sections (
    record_id bigint not null,
    section_no integer not null,
    part enum('title', 'abstract', 'body') not null,
    heading varchar,
    category varchar,
    path varchar[] not null
);

comment on table record_sections is 'One row per section of a record. Query `sections` instead.';
