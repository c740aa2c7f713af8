-- Adds to removed_records each rival that a later one repeats or revises.
insert into removed_records
select rivals.record_id from rivals
anti join distinct_rivals using (record_id)
where rivals.source_kind != 'medline'
union distinct
select compared_pairs.record_id from compared_pairs
anti join different_pairs using (record_id, other_id)
union distinct
-- A row whose id has gone to another work, while its file now has it under a new one.
select rivals.record_id
from rivals
inner join record_texts as former using (record_id)
inner join record_texts as later on former.wording = later.wording
inner join loads on later.load_id = loads.load_id and rivals.path = loads.path
where rivals.source_kind = 'other' and rivals.place > 1 and later.load_id > former.load_id;
