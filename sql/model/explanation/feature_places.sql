-- One row per place in title or abstract that gives a document a feature of its text vector.
-- Families that are not made of words in a row have none.
create or replace table feature_places as
with content_words as (
    select
        *,
        lead(stem) over in_paragraph as next_stem,
        lead(end_offset) over in_paragraph as next_end_offset
    from word_places
    anti join stop_words using (term)
    where part != 'body'
    window in_paragraph as (partition by doc_id, paragraph_id order by position)
),

places as (
    select
        doc_id,
        unnest(case when part = 'title' then ['stems', 'title_stems'] else ['stems'] end) as family,
        stem as feature,
        paragraph_id,
        start_offset,
        end_offset
    from content_words
    union all
    select
        doc_id,
        'stem_bigrams' as family,
        stem || ' ' || next_stem as feature,
        paragraph_id,
        start_offset,
        next_end_offset as end_offset
    from content_words
    where next_stem is not null
    union all
    select
        doc_id,
        'matched_descriptors' as family,
        descriptor_ui as feature,
        paragraph_id,
        start_offset,
        end_offset
    from match_places
    where part != 'body'
)

select
    places.*,
    paragraphs.text[places.start_offset + 1:places.end_offset] as words
from places
inner join paragraphs using (doc_id, paragraph_id);
