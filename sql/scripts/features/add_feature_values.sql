-- Adds `family_rows` to the default model's input as family number $1, and binary if $2.
insert into feature_values
select
    $1 as family_no,
    doc_id,
    feature,
    if($2, 1, sum(value)) as value
from family_rows
group by doc_id, feature
having sum(value) != 0;
