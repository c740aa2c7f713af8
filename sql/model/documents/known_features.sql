-- One row per document: the share of its first family's features that training texts share.
create or replace table known_features as
select
    doc_id,
    count_if(is_shared) / count(*) as share_known
from known_values
where family_no = 0
group by doc_id;
