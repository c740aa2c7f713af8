-- One row per document and known feature, with the value that its family gave.
create or replace view plain_vectors as
select
    feature_values.doc_id,
    vocabulary.column_no,
    feature_values.value
from feature_values
inner join vocabulary using (family_no, feature);
