-- One row per document of `citing_words` and stem that other articles use near their citations of
-- it: the share of those citations that have it.
with near as (
    select distinct
        doc_id,
        citing_id,
        marker_no,
        count_markers,
        stem_key
    from citing_words
)

select
    doc_id,
    stem_key,
    (count(*) / any_value(count_markers))::float as share,
    any_value(count_markers)::float as count_markers
from near
group by doc_id, stem_key;
