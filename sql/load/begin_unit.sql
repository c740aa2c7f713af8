-- Marks where this transaction's rows start, so that the closing steps touch only what changed.
set variable first_load_id = (select coalesce(max(load_id), 0) + 1 from loads);
set variable first_record_id = (select coalesce(max(record_id), 0) + 1 from records);
