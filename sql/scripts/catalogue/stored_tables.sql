-- One row per table in the warehouse file, the user's own included.
select lower(table_name) as name
from duckdb_tables()
where database_name = current_database() and schema_name = 'main';
