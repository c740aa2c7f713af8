-- One row: what is wrong with the rows of a user's family $1.
select
    count(*) filter (
        where doc_id not in (select documents.doc_id from documents)
    ) as count_strays,
    count(*) filter (where not abs(value::double) <= 1e15) as count_unbounded
from query_table($1);
