-- An article that has its text keeps it, whatever --text-where says of a later revision.
-- A record with neither text nor identifier is no stub either: it will be rejected.
update records
set is_stub = false, stub_title = null
where record_id in (
    select arrivals.record_id from records as arrivals
    inner join records as earlier using (pmid, source_kind)
    where arrivals.record_id >= getvariable('next_record_id') and not earlier.is_stub
    union all
    select arrivals.record_id from records as arrivals
    inner join records as earlier using (source_key)
    where
        arrivals.record_id >= getvariable('next_record_id')
        and arrivals.pmid is null
        and earlier.pmid is null
        and not earlier.is_stub
    union all
    select incoming.record_id from incoming_record as incoming
    where len(incoming.sections) = 0 and concat(incoming.pmid, incoming.pmcid, incoming.doi) = ''
) and is_stub and record_id >= getvariable('next_record_id');

select is_stub from records
where record_id >= getvariable('next_record_id')
order by record_id;
