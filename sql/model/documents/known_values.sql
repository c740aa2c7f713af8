-- One row per document and feature, with its column of the text vector, or null if it has none.
-- An unknown word weighs as much as the lone words that it would be among in training.
create or replace table known_values as
select
    feature_values.doc_id,
    feature_values.family_no,
    feature_values.value,
    vocabulary.column_no,
    coalesce(not vocabulary.is_lone, false) as is_shared,
    coalesce(
        vocabulary.idf,
        if(list_contains(model_settings.lone_families, family_no), rarest.idf, null)
    ) as idf
from feature_values
left join vocabulary using (family_no, feature)
cross join model_settings
cross join (select max(vocabulary.idf) as idf from vocabulary) as rarest;
