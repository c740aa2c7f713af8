create table if not exists usual_vocabulary (
    vocabulary varchar not null
);

comment on table usual_vocabulary is
'At most one row: the vocabulary with the most labels, if no record has MeSH headings.';
