-- A file's rejections describe its latest load only.
delete from rejections
where
    load_id < getvariable('first_load_id')
    and path in (select incoming_files.path from incoming_files);

insert into loads by name
select
    load_id,
    path,
    format,
    digest,
    modified_at,
    reader_version,
    now() at time zone 'UTC' as loaded_at
from incoming_files;

insert into rejections by name
select
    load_id,
    path,
    fault as reason
from incoming_files
where fault is not null;
