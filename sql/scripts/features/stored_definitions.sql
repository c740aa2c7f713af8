-- One row per relation in the warehouse file, with the SQL of a view.
select
    lower(view_name) as name,
    sql
from duckdb_views()
where database_name = current_database() and schema_name = 'main' and not internal
union all
select
    lower(table_name) as name,
    null as sql
from duckdb_tables()
where database_name = current_database() and schema_name = 'main';
