-- One row per table, view and macro, with its comment and its columns or parameters.
with column_lists as (
    select
        table_name as name,
        list(
            {
                'name': column_name,
                'type': regexp_replace(lower(data_type), '\(.*\)', ''),
                'comment': comment
            }
            order by column_index
        ) as columns
    from duckdb_columns()
    where not internal
    group by table_name
),

relations as (
    select
        table_name as name,
        comment
    from duckdb_tables()
    union all
    select
        view_name as name,
        comment
    from duckdb_views()
    where not internal
)

select
    name,
    relations.comment,
    column_lists.columns
from relations
inner join column_lists using (name)
union all by name
select
    function_name as name,
    comment,
    parameters
from duckdb_functions()
where not internal
order by name;
