-- One row per family of `batch_counts`: the size of the matrix that it would make of $1 documents.
-- SQL spills to disk, where a matrix cannot.
with features as (
    select
        family_no,
        unnest(feature_keys) as feature_key
    from batch_counts
),

widths as (
    select
        family_no,
        count(distinct feature_key) as count_features
    from features
    group by family_no
)

select
    case when any_value(fault) is null then coalesce(any_value(count_features), 0) end
        as count_features,
    sum(count_values) / $1 as features_per_document,
    sum(count_covered) / $1 as coverage,
    any_value(fault) as unavailable
from batch_counts
left join widths using (family_no)
group by family_no
order by family_no;
