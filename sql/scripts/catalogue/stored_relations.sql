-- One row per table, view or macro in the warehouse file, the user's own included.
select
    lower(table_name) as name,
    case when table_type = 'VIEW' then 'view' else 'table' end as kind
from information_schema.tables
where table_catalog = current_database() and table_schema = 'main'
union distinct
select
    lower(function_name) as name,
    'macro' as kind
from duckdb_functions()
where database_name = current_database() and schema_name = 'main';
