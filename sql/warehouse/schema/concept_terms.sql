create table if not exists concept_terms (
    source varchar not null,
    concept_id varchar not null,
    term varchar not null,
    is_preferred boolean not null,
    is_synonym boolean not null,
    is_permuted boolean not null,
    load_id bigint
);

comment on table concept_terms is 'One row per name of a concept.';
comment on column concept_terms.source is
'The thesaurus: MeSH, MeSH supplementary, UMLS, or another vocabulary''s name, such as HP.';
comment on column concept_terms.concept_id is 'For a MeSH descriptor, its descriptor_ui.';
comment on column concept_terms.is_synonym is
'False for a term that leads to the concept but means something narrower or related.';
comment on column concept_terms.is_permuted is 'A plural or a word order that NLM generated.';
comment on column concept_terms.load_id is 'Null for MeSH, which is merged from its editions.';
