-- One row per document and stem or matched descriptor that is rare enough to point to a heading.
create or replace table document_cues as
select
    feature_values.doc_id,
    vocabulary.column_no,
    feature_values.value > 1 as is_repeated
from feature_values
inner join vocabulary using (family_no, feature)
inner join families using (family_no)
where families.name in ('stems', 'matched_descriptors') and vocabulary.idf > 4;
