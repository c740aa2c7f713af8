create or replace macro current_vocabulary() as
coalesce(
    getvariable('vocabulary')::varchar,
    (select min(usual_vocabulary.vocabulary) from usual_vocabulary),
    'MeSH'
);

comment on macro current_vocabulary is -- noqa: PRS
'The vocabulary that `headings` and `descriptors` show. Choose one by `set variable vocabulary`.';
