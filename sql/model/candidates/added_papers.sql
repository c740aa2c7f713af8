-- Adds what cited_headings.sql `found` and the training documents lack, under negative row numbers.
create table added_papers as
select
    found.*,
    -dense_rank() over (order by found.cited_id)::integer as row_no
from found
anti join cited_papers
    on
        found.doc_id = cited_papers.doc_id
        and coalesce(found.pmid::varchar, found.doi)
        = coalesce(cited_papers.pmid::varchar, cited_papers.doi);

insert into cited_papers by name
select * exclude (cited_id, descriptor_uis) from added_papers;
