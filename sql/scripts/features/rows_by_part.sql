-- As `rows`, but a feature of the title is not the same feature in the abstract.
select
    doc_id::bigint as doc_id,
    concat(part, ':', feature) as feature,
    value::float as value
from query_table($1)
where feature is not null and value::float != 0;
