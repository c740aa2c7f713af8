-- One row per phrase of several words and stem of it, for matching its words wherever they stand.
create or replace table phrase_stems as
with listed as (
    select
        labels.label_id,
        descriptor_phrases.phrase_key,
        unnest(list_distinct(descriptor_phrases.stem_keys)) as stem_key
    from descriptor_phrases
    inner join labels using (descriptor_ui)
    where len(descriptor_phrases.stem_keys) > 1
)

select
    label_id,
    stem_key,
    (dense_rank() over (order by label_id, phrase_key))::integer as phrase_id,
    (idf / sum(idf) over in_phrase)::float as share,
    row_number() over rarest_first = 1 as is_rarest,
    lead(stem_key) over rarest_first as second_key
from listed
inner join stem_weights using (stem_key)
window
    in_phrase as (partition by label_id, phrase_key),
    rarest_first as (partition by label_id, phrase_key order by idf desc, stem_key asc);
