-- `query_table` plans only the branch that it takes.
create or replace view corpus_term_profile as
with counted as ( -- noqa: ST03
    select * from citation_term_profile('documents')
),

recalled as ( -- noqa: ST03
    select * from stored_term_profile
    where checked_statistics()
)

select * from query_table(case when reads_stored_statistics() then 'recalled' else 'counted' end);

comment on view corpus_term_profile is '`citation_term_profile` of all documents.';
