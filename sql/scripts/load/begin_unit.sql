create or replace temp table removed_identifiers (
    pmid integer, pmcid varchar, doi varchar, source_key varchar
);

-- Where this transaction's rows start.
select
    (select coalesce(max(loads.load_id), 0) + 1 from loads) as first_load_id,
    (select coalesce(max(records.record_id), 0) + 1 from records) as first_record_id;
