-- The rows of the family $1.
select
    doc_id::bigint as doc_id,
    feature::varchar as feature,
    value::float as value
from query_table($1)
where feature is not null and value::float != 0;
