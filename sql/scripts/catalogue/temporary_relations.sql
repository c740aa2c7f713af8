-- One row per temporary table or view of this connection.
select
    table_name as name,
    case when table_type = 'VIEW' then 'view' else 'table' end as kind
from information_schema.tables
where table_catalog = 'temp';
