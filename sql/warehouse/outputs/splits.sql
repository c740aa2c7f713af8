create or replace temp view splits as
select
    null::varchar as split,
    null::varchar as part,
    null::bigint as doc_id,
    null::varchar as method
where false
union all by name
from stored_splits;

comment on view splits is 'One row per named split and document.';
comment on column splits.part is 'train, dev or test.';

create or replace temp macro in_split(document_id, split_name, part_name) as
document_id in (
    select splits.doc_id from splits
    where splits.split = split_name and splits.part = part_name -- noqa: RF03
);
