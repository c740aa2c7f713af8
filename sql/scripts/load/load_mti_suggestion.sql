insert into mti_output by name
select
    * exclude (file_no),
    getvariable('first_load_id') + file_no as load_id
from incoming_mti_suggestion;
