-- One row: what the family $1 holds of a batch, by part if $2. Hashes take less room than features.
select
    list(distinct hash(feature)) as feature_keys,
    count(*) as count_values,
    count(distinct doc_id) as count_covered
from family_values($1, $2, 'none');
