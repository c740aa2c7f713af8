-- One row: what the family $1 holds of a batch, by part if $2.
select
    list(distinct feature) as feature_keys,
    count(*) as count_values,
    count(distinct doc_id) as count_covered
from family_values($1, $2, 'none');
