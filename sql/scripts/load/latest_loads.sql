-- One row per path that has been loaded: its latest load.
select
    path,
    arg_max(digest, load_id) as digest,
    arg_max(reader_version, load_id) as reader_version
from loads
where format is not null
group by path
order by path;
