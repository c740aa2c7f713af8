insert into record_markers by name
with listed as (
    select
        record_id,
        generate_subscripts(markers, 1) as marker_no,
        unnest(markers) as reference_nos
    from incoming_record
),

-- Each piece is a marker with the text between it and the marker before.
pieces as (
    select
        record_id,
        paragraph_no,
        generate_subscripts(piece_lengths[:-2], 1) as place,
        unnest(piece_lengths[:-2]) as count_words
    from incoming_paragraphs
    where len(piece_lengths) > 1
),

placed as (
    select
        record_id,
        paragraph_no,
        place,
        row_number() over (partition by record_id order by paragraph_no, place) as marker_no,
        sum(count_words) over (partition by record_id, paragraph_no order by place) as words_before
    from pieces
)

select
    placed.*,
    unnest(listed.reference_nos) as reference_no
from placed
inner join listed using (record_id, marker_no);
