-- One row per document and cited paper that only a warehouse has, under a negative row number.
create or replace table added_papers as
select
    found.*,
    -dense_rank() over (order by found.cited_id)::integer as row_no
from looked_up_papers as found
anti join cited_training_papers as known
    on
        found.doc_id = known.doc_id
        and coalesce(found.pmid::varchar, found.doi) = coalesce(known.pmid::varchar, known.doi);
