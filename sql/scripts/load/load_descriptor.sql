-- Every edition is kept as given, so that settle_descriptor.sql need not care which came first.
insert into descriptor_editions by name
select
    * exclude (file_no),
    getvariable('first_load_id') + file_no as load_id
from incoming_descriptor;
