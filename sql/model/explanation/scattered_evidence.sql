-- One row per explained heading that the text does not name, though most of the words of one of
-- its terms are there: the first place of each.
create or replace table scattered_evidence as
with loosely_matched as (
    select
        doc_id,
        label_id
    from loose_matches
    semi join explained using (doc_id, label_id)
    anti join match_evidence using (doc_id, label_id)
    where share_present > 0.75
),

first_places as (
    select
        doc_id,
        stem_key,
        arg_min(
            {
                'text': word,
                'part': part::varchar,
                'paragraph': paragraph_id,
                'start': start_offset,
                'end': end_offset
            },
            position
        ) as place,
        min(position) as first_position
    from word_places
    where part != 'body'
    group by doc_id, stem_key
)

select
    doc_id,
    label_id,
    list(first_places.place order by first_places.first_position) as scattered_words
from loosely_matched
inner join phrase_stems using (label_id)
inner join first_places using (doc_id, stem_key)
group by doc_id, label_id, phrase_stems.phrase_id
qualify
    row_number() over (
        partition by doc_id, label_id
        order by round(sum(phrase_stems.share), 3) desc, phrase_stems.phrase_id asc
    ) = 1;
