-- Lists in removed_records what these files of the user's held once, and hold no longer. A row that
-- was rejected may still be meant, so nothing is absent from a file with rejections.
create or replace temp table removed_records as
with latest as (
    select
        path,
        max(load_id) as load_id
    from loads
    where path in (select unnest($1::varchar[]))
    group by path
),

earlier as (
    select loads.load_id
    from latest
    anti join rejections using (load_id)
    inner join loads on latest.path = loads.path and latest.load_id > loads.load_id
)

select records.record_id
from records
semi join earlier using (load_id)
where records.source_kind = 'other';
