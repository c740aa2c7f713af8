-- Tables 2 and 3, for the targets that have a body (true), have none (false), or for all (null).
with chosen as ( -- noqa: ST03
    select doc_id from documents
    where coalesce(has_body = $1, true)
)

select * from citation_term_profile('chosen');
