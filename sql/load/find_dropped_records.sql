-- The warehouse follows a user's edited file: what the file no longer holds joins removed_records.
-- One name may also serve unrelated exports, so a file counts as edited only if half of its rows,
-- before or now, are in both versions. A row that was rejected may still be meant, so a file with
-- rejections drops nothing.
create or replace temp table dropped_records as
with versions as (
    select
        earlier.load_id as earlier_id,
        later.load_id as later_id
    from loads as later
    inner join loads as earlier on later.path = earlier.path
    where
        later.load_id >= getvariable('first_load_id')
        and earlier.load_id < getvariable('first_load_id')
        and later.load_id not in (select rejections.load_id from rejections)
),

own_records as (
    select
        record_id,
        load_id,
        source_key,
        stub_title
    from records
    where source_kind = 'other' and load_id in (select unnest([earlier_id, later_id]) from versions)
),

-- A row without an id gets a new key with each edit, but may keep its title.
marks as (
    select
        record_id,
        load_id,
        unnest([source_key, stub_title]) as mark
    from own_records
    union all
    select
        own_records.record_id,
        own_records.load_id,
        record_paragraphs.marked_text as mark
    from own_records
    inner join record_paragraphs using (record_id)
    where record_paragraphs.paragraph_no = 1
),

sizes as (
    select
        load_id,
        count(*) as count_records
    from own_records
    group by load_id
),

later_marks as (
    select distinct
        versions.earlier_id,
        versions.later_id,
        marks.mark
    from versions
    inner join marks on versions.later_id = marks.load_id
),

edited as (
    select later.earlier_id as load_id
    from later_marks as later
    inner join marks as earlier on later.earlier_id = earlier.load_id and later.mark = earlier.mark
    inner join sizes as earlier_size on later.earlier_id = earlier_size.load_id
    inner join sizes as later_size on later.later_id = later_size.load_id
    group by later.earlier_id, later.later_id
    having
        2 * count(distinct earlier.record_id)
        >= min(least(earlier_size.count_records, later_size.count_records))
)

select own_records.record_id
from own_records
semi join edited using (load_id)
anti join removed_records using (record_id);

insert into removed_records
from dropped_records;

select count(*) from dropped_records;
