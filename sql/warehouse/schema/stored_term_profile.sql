create table if not exists stored_term_profile (
    section varchar not null,
    count_terms bigint not null,
    count_novel bigint not null,
    count_synonyms bigint not null,
    count_hypernyms bigint not null
);

comment on table stored_term_profile is 'The rows of `corpus_term_profile`, when last counted.';
