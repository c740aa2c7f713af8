-- Marks where this transaction's rows start, so that the closing steps touch only what changed.
set variable first_load_id = (select coalesce(max(load_id), 0) + 1 from loads);
set variable first_record_id = (select coalesce(max(record_id), 0) + 1 from records);

-- Loading lowers the limit for a while, so the first one is remembered.
set variable allowed_memory = coalesce(
    getvariable('allowed_memory'), parse_formatted_bytes(current_setting('memory_limit'))
);

create or replace temp table removed_identifiers (
    pmid integer, pmcid varchar, doi varchar, source_key varchar
);
