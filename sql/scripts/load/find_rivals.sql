-- Ranks the records that share a key with a new one. Ties go by what a file is, never by when it
-- arrived: NLM's number, then the time of saving.
create or replace temp table rivals as
with keyed as (
    select
        records.record_id,
        records.load_id,
        records.source_kind,
        records.source_key,
        records.revised_at,
        records.is_stub,
        loads.path,
        loads.modified_at,
        nlm_number(loads.path) as nlm_number
    from records
    inner join loads using (load_id)
    where
        records.source_key in (
            select arrivals.source_key from records as arrivals
            where arrivals.record_id >= getvariable('first_record_id')
        )
    qualify count(*) over (partition by records.source_key) > 1
)

select
    *,
    row_number() over (
        partition by source_key
        order by
            -- A user's file says what it says now, even if it was restored from an older copy.
            case when source_kind = 'other' then record_id end desc,
            revised_at desc nulls last,
            is_stub asc,
            nlm_number desc nulls last,
            modified_at desc,
            path desc,
            record_id desc
    ) as place
from keyed;

-- NLM's revision of a PMID is always the same work. Other rivals are compared, along with the rest
-- of a user's file, whose rows may have been renumbered.
create or replace temp table wanted_records as
select record_id from rivals
where source_kind != 'medline'
union distinct
select records.record_id from records
where records.load_id in (
    select rivals.load_id from rivals
    where rivals.source_kind = 'other' and rivals.load_id >= getvariable('first_load_id')
);
