insert into tombstones by name
select
    pmid,
    version,
    getvariable('first_load_id') + file_no as load_id
from incoming_deletion;
