-- Adds to removed_records those that NLM has revised or deleted, and those that cannot be kept.

-- An outranked record from a later file of NLM's stays, unused: a deletion may spare only it.
insert into removed_records
select record_id from rivals
where source_kind = 'medline'
qualify
    coalesce(nlm_number, '') <= max(coalesce(nlm_number, '')) over (
        partition by source_key order by place rows between unbounded preceding and 1 preceding
    );

delete from tombstones
where (load_id, pmid, version) in (
    select (earlier.load_id, earlier.pmid, earlier.version)
    from tombstones as earlier
    inner join loads using (load_id)
    qualify
        earlier.load_id
        < max(earlier.load_id) over (partition by loads.digest, earlier.pmid, earlier.version)
);

-- A deletion has no date of its own. It is as late as the newest record in its file.
update tombstones
set
    deleted_at = (
        select max(records.revised_at) from records
        where records.load_id = tombstones.load_id
    )
where load_id >= getvariable('first_load_id');

insert into removed_records
select records.record_id
from records
inner join tombstones using (pmid, version)
inner join loads as carrying on records.load_id = carrying.load_id
inner join loads as deleting on tombstones.load_id = deleting.load_id
where
    records.source_kind = 'medline'
    and coalesce(
        nlm_number(carrying.path) <= nlm_number(deleting.path),
        coalesce(records.revised_at, timestamp '-infinity') <= tombstones.deleted_at,
        carrying.modified_at <= deleting.modified_at
        and (records.revised_at > deleting.modified_at) is not true
    );

-- Within one file, an id of the user's own on two wordings of a text is a slip, not a revision.
insert into rejections by name
with repeated as (
    select
        record_id,
        load_id,
        own_id
    from records
    where record_id >= getvariable('first_record_id') and pmid is null and own_id is not null
    qualify bool_or(record_id in (from removed_records)) over (partition by load_id, source_key)
),

texts as (
    select
        repeated.load_id,
        repeated.own_id,
        repeated.record_id in (from removed_records) as is_removed,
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
having count(distinct texts.paragraphs) > count(*) filter (where not texts.is_removed);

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
