-- One row per column of the text vectors: the features of enough training documents, up to a limit
-- that keeps the most frequent. In `lone_families` one is enough, since a rare word can lead a new
-- text to the only document that shares it.
create or replace table vocabulary as
with counted as (
    select
        family_no,
        feature,
        count(*) as count_documents
    from feature_values
    group by family_no, feature
    having
        count(*) >= (select model_settings.min_documents from model_settings)
        or family_no in (select unnest(model_settings.lone_families) from model_settings)
)

select
    family_no,
    feature,
    count_documents = 1 as is_lone,
    -- Frequent features first, so that their weights lie together in memory.
    (row_number() over (order by count_documents desc, family_no asc, feature asc) - 1)::integer
        as column_no,
    (1 + ln((select count(*) from training_documents) / count_documents))::float as idf
from counted
qualify column_no < (select model_settings.max_features from model_settings);
