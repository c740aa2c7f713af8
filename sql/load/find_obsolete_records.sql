-- Lists in removed_records those that a revision replaces or a deletion ends.

-- A deletion has no date of its own. It is as late as the newest record in its file; failing
-- that, as the record that it deletes; failing that, as today.
update tombstones
set
    deleted_at = coalesce(
        (
            select max(records.revised_at) from records
            where records.load_id = tombstones.load_id
        ),
        (
            select max(records.revised_at) from records
            where
                records.source_key = concat('medline:', tombstones.pmid, '.', tombstones.version)
                and records.load_id < tombstones.load_id
        ),
        current_date
    )
where deleted_at is null;

-- Ties go by what a file is, never by when it arrived: NLM's number, then the time of saving.
create or replace temp table removed_records as
with files as (
    select
        load_id,
        path,
        modified_at,
        regexp_extract(path, '(\d\dn\d{4})\.xml(\.gz)?$', 1) as nlm_number
    from loads
),

rivals as (
    select
        record_id,
        load_id,
        source_kind,
        source_key,
        revised_at,
        is_stub
    from records
    where source_key in (
        select arrivals.source_key from records as arrivals
        where arrivals.record_id >= getvariable('first_record_id')
    )
)

select rivals.record_id
from rivals
inner join files using (load_id)
qualify
    row_number() over (
        partition by rivals.source_key
        order by
            -- A user's file says what it says now, even if it was restored from an older copy.
            case when rivals.source_kind = 'other' then rivals.record_id end desc,
            rivals.revised_at desc nulls last,
            rivals.is_stub asc,
            files.nlm_number desc,
            files.modified_at desc,
            files.path desc,
            rivals.record_id desc
    ) > 1
union distinct
select records.record_id
from records
inner join tombstones using (pmid, version)
inner join files as carrying on records.load_id = carrying.load_id
inner join files as deleting on tombstones.load_id = deleting.load_id
where
    records.source_kind = 'medline'
    and (coalesce(records.revised_at, timestamp '-infinity'), carrying.nlm_number)
    <= (tombstones.deleted_at, deleting.nlm_number);

-- Within one file, an id of the user's own on two different texts is a slip, not a revision.
insert into rejections by name
with repeated as (
    select
        record_id,
        load_id,
        own_id
    from records
    where record_id >= getvariable('first_record_id') and pmid is null and own_id is not null
    qualify count(*) over (partition by load_id, source_key) > 1
),

texts as (
    select
        repeated.load_id,
        repeated.own_id,
        list(record_paragraphs.marked_text order by record_paragraphs.paragraph_no) as paragraphs
    from repeated
    inner join record_paragraphs using (record_id)
    group by repeated.load_id, repeated.own_id, repeated.record_id
)

select
    loads.load_id,
    loads.path,
    'id ' || texts.own_id as locator,
    'different texts share this id, and only the last is loaded; give each its own id' as reason
from texts
inner join loads using (load_id)
group by loads.load_id, loads.path, texts.own_id
having count(distinct texts.paragraphs) > 1;

insert into rejections by name
with empty as (
    select
        record_id,
        load_id,
        own_id,
        concat(pmid, pmcid, doi) = '' and not is_stub as is_anonymous,
        row_number() over (partition by load_id order by record_id) as record_no
    from records
    where record_id >= getvariable('first_record_id')
)

select
    loads.load_id,
    loads.path,
    coalesce('id ' || empty.own_id, 'record ' || empty.record_no) as locator,
    'it has no text, PMID, PMCID or DOI; give it a title or an abstract' as reason
from empty
inner join loads using (load_id)
anti join record_sections using (record_id)
where empty.is_anonymous;

insert into removed_records
select records.record_id
from records
anti join record_sections using (record_id)
where
    records.record_id >= getvariable('first_record_id')
    and concat(records.pmid, records.pmcid, records.doi) = ''
    and not records.is_stub;
