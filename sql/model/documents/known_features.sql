-- One row per document: the share of its first family's features that the model knows.
create or replace table known_features as
select
    doc_id,
    count(column_no) / count(*) as share_known
from known_values
where family_no = 0
group by doc_id;
