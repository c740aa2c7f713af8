-- One row per explained heading that the text names: every place in title and abstract, and the
-- first three in the body.
create or replace table match_evidence as
with shown as (
    select
        match_places.*,
        explained.label_id
    from match_places
    inner join explained using (doc_id, descriptor_ui)
    qualify
        match_places.part != 'body'
        or row_number() over (
            partition by match_places.doc_id, explained.label_id, match_places.part
            order by match_places.paragraph_id, match_places.start_offset, match_places.end_offset
        ) <= 3
)

select
    doc_id,
    label_id,
    list(
        {
            'text': words,
            'part': part::varchar,
            'paragraph': paragraph_id,
            'start': start_offset,
            'end': end_offset
        }
        order by paragraph_id, start_offset, end_offset
    ) as matches
from shown
group by doc_id, label_id;
