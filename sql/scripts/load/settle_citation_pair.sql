-- A new snapshot at the same path replaces the old one.
delete from citation_pairs
where load_id in (
    select loads.load_id from loads
    where loads.format is not null
    qualify loads.load_id < max(loads.load_id) over (partition by loads.path)
);
