-- One row per document and feature of a family, whose repeats add up. With `by_part`, a feature of
-- the title is not the same feature in the abstract. `ones` says which values become 1: all, none,
-- or the counts.
-- noqa: disable=LT02
create or replace macro family_values(family, by_part, ones) as table
with given as ( -- noqa: PRS
    select * from query_table(family)
    union all by name
    select null as part
    where false
)

select
    doc_id::bigint as doc_id,
    if(by_part, concat(part, ':', feature), feature::varchar) as feature,
    if(
        ones = 'all' or (ones = 'counts' and typeof(any_value(value)) like '%INT%'),
        1,
        sum(value::float)
    )::float as value
from given
where feature is not null
group by 1, 2
having sum(value::float) != 0;
