create or replace macro ratio(part, whole) as coalesce(part / nullif(whole, 0), 0);
