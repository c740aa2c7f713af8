-- The size of the matrix that the family $1 would make, by part if $2. SQL spills to disk, where a
-- matrix cannot.
select
    count(distinct feature) as count_features,
    count(*) as count_values,
    count(distinct doc_id) as count_covered
from family_values($1, $2, 'none');
