-- The warehouse's view without its stored statistics, which count documents that are not here.
create or replace view corpus_term_profile as
with everything as ( -- noqa: ST03
    select doc_id from documents
)

select * from citation_term_profile('everything');
