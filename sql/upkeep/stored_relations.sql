-- One row per table or view in the warehouse file, the user's own included.
select
    lower(table_name) as name,
    case when table_type = 'VIEW' then 'view' else 'table' end as kind
from information_schema.tables
where table_catalog = current_database() and table_schema = 'main';
