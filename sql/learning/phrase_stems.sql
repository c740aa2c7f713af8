-- One row per phrase of several words and stem of it, for matching its words wherever they stand.
create or replace table phrase_stems as
with frequencies as (
    select
        stem_key,
        count(*) as count_documents
    from document_stems
    group by stem_key
),

listed as (
    select
        labels.label_id,
        descriptor_phrases.phrase_key,
        descriptor_phrases.is_preferred,
        unnest(list_distinct(descriptor_phrases.stem_keys)) as stem_key
    from descriptor_phrases
    inner join labels using (descriptor_ui)
    where len(descriptor_phrases.stem_keys) > 1
),

weighted as (
    select
        listed.*,
        1
        + ln((select count(*) + 1 from documents) / (coalesce(frequencies.count_documents, 0) + 1))
            as idf
    from listed
    left join frequencies using (stem_key)
)

select
    label_id,
    is_preferred,
    stem_key,
    (dense_rank() over (order by label_id, phrase_key))::integer as phrase_id,
    (idf / sum(idf) over in_phrase)::float as share,
    row_number() over (in_phrase order by idf desc, stem_key asc) = 1 as is_rarest
from weighted
window in_phrase as (partition by label_id, phrase_key);
