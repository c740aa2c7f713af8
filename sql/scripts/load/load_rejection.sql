insert into rejections by name
select
    incoming_files.load_id,
    incoming_files.path,
    incoming_rejection.locator,
    incoming_rejection.reason
from incoming_rejection
inner join incoming_files using (file_no);
