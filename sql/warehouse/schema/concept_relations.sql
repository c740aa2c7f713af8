create table if not exists concept_relations (
    source varchar not null,
    concept_id varchar not null,
    relation varchar not null,
    related_id varchar not null,
    load_id bigint
);

comment on table concept_relations is 'One row per link between two concepts.';
comment on column concept_relations.relation is
'What related_id is to concept_id. Stored both ways: parent, child, synonym, related.
Stored one way: mapped_to (a MeSH descriptor) and semantic_type (the name of a UMLS type).';
comment on column concept_relations.load_id is 'Null for MeSH, which is merged from its editions.';
