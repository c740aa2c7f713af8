-- The size of the matrix that `family_rows` would make. Grouping spills, where a matrix cannot.
with cells as (
    select
        doc_id,
        feature
    from family_rows
    group by doc_id, feature
    having sum(value) != 0
)

select
    count(distinct feature) as count_features,
    count(*) as count_values,
    count(distinct doc_id) as count_covered
from cells;
