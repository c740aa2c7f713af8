-- Every edition is kept as given, so that settle_descriptor.sql need not care which came first.
insert into descriptor_editions by name
select
    * exclude (file_no, allowed_qualifiers),
    getvariable('first_load_id') + file_no as load_id
from incoming_descriptor;

insert into descriptor_qualifiers by name
select
    descriptor_ui,
    edition,
    allowed_qualifiers as qualifiers,
    getvariable('first_load_id') + file_no as load_id
from incoming_descriptor
where len(allowed_qualifiers) > 0;
