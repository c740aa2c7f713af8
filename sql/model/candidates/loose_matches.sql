-- One row per document and label of which it has the two rarest words of some term, or one word
-- that is most of the term: how much of the term is there, weighted by idf, and whether the words
-- stand near each other.
create or replace table loose_matches as
with anchors as (
    select
        document_stems.doc_id,
        phrase_stems.phrase_id,
        case when phrase_stems.share > 0.7 then stem_key else phrase_stems.second_key end
            as stem_key
    from document_stems
    inner join phrase_stems using (stem_key)
    where phrase_stems.is_rarest
),

anchored as materialized (
    select
        anchors.doc_id,
        anchors.phrase_id
    from anchors
    semi join document_stems using (doc_id, stem_key)
),

by_phrase as (
    select
        anchored.doc_id,
        any_value(phrase_stems.label_id) as label_id,
        sum(phrase_stems.share) as share_present,
        sum(phrase_stems.share * document_stems.in_title::integer) as share_in_title,
        min(document_stems.count_uses) as fewest_uses,
        bit_count(bit_and(document_stems.stretches)) as count_near
    from anchored
    inner join phrase_stems using (phrase_id)
    inner join document_stems using (doc_id, stem_key)
    group by anchored.doc_id, anchored.phrase_id
)

select
    doc_id,
    label_id,
    round(max(share_present), 3)::float as share_present,
    round(max(share_in_title), 3)::float as share_in_title,
    max(fewest_uses * (share_present > 0.999)::integer)::float as loose_uses,
    max(count_near * (share_present > 0.999)::integer)::float as loose_nearness
from by_phrase
group by doc_id, label_id;
