insert into qualifier_editions by name
select
    * exclude (file_no),
    getvariable('first_load_id') + file_no as load_id
from incoming_mesh_qualifier;
