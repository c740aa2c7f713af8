-- One row per document: the share of its first family's features that the model knows.
create or replace table known_features as
select
    feature_values.doc_id,
    count(vocabulary.column_no) / count(*) as share_known
from feature_values
left join vocabulary using (family_no, feature)
where feature_values.family_no = 0
group by feature_values.doc_id;
