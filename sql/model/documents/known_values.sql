-- One row per document and feature, with its column of the text vector, or null if it has none.
create or replace table known_values as
select
    feature_values.doc_id,
    feature_values.family_no,
    feature_values.value,
    vocabulary.column_no,
    vocabulary.idf
from feature_values
left join vocabulary using (family_no, feature);
