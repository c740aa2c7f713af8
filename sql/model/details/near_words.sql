-- One row per document, label that it names, and word that stands just before or after the name.
-- The key also tells the side and the label's category: "to" says one thing before a drug, and
-- another after a disease.
create or replace table near_words as
with places as (
    select
        descriptor_matches.doc_id,
        labels.label_id,
        label_places.category,
        descriptor_matches.paragraph_id,
        unnest([-3, -2, -1, 1, 2]) as distance,
        descriptor_matches.position + distance
        + if(distance > 0, descriptor_matches.count_words - 1, 0) as position
    from descriptor_matches
    inner join labels using (descriptor_ui)
    inner join label_places using (label_id)
    where descriptor_matches.part != 'body'
)

select distinct
    places.doc_id,
    places.label_id,
    tokens.stem_key + 2 * places.category + (places.distance > 0)::integer as cue_key
from places
inner join tokens using (doc_id, paragraph_id, position);
