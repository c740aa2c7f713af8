-- Lists the records that claim each identifier of a record that has come or gone. PubMed XML is
-- never in the wrong, so only identifiers that another source gives are in question.
create or replace temp table claims as
with changed as (
    select
        pmid,
        pmcid,
        doi,
        source_key
    from records
    where record_id >= getvariable('first_record_id')
    union all
    from removed_identifiers
),

questioned as (
    select
        record_id,
        case when pmid in (select changed.pmid from changed) then pmid end as pmid,
        case when pmcid in (select changed.pmcid from changed) then pmcid end as pmcid,
        case when doi in (select changed.doi from changed) then doi end as doi,
        case
            when
                pmid is null
                and own_id is not null
                and source_key in (select changed.source_key from changed)
                then source_key
        end as source_key
    from records
    where source_kind != 'medline'
),

claimed as (
    select
        records.record_id,
        'pmid' as kind,
        records.pmid::varchar as identifier
    from records
    semi join questioned using (pmid)
    union all
    select
        records.record_id,
        'pmcid' as kind,
        records.pmcid as identifier
    from records
    semi join questioned using (pmcid)
    union all
    select
        records.record_id,
        'doi' as kind,
        records.doi as identifier
    from records
    semi join questioned using (doi)
    union all
    select
        record_id,
        'id' as kind,
        source_key as identifier
    from questioned
    where source_key is not null
)

select
    *,
    count(*) over (partition by kind, identifier) > 1 as is_shared
from claimed;

delete from record_clashes using claims
where record_clashes.record_id = claims.record_id and record_clashes.kind = claims.kind;

create or replace temp table wanted_records as
select distinct record_id from claims
where is_shared;
