create table if not exists concept_relations (
    source varchar not null,
    concept_id varchar not null,
    relation varchar not null,
    related_id varchar not null
);

comment on table concept_relations is 'One row per link between two concepts.';
comment on column concept_relations.relation is
'What related_id is to concept_id: parent or child. Each link is stored both ways.';
