-- Tokenises straight from the Arrow batches, which DuckDB spreads over threads however short.
set variable next_record_id = (select coalesce(max(record_id), 0) + 1 from records);

create or replace temp table incoming_paragraphs as
with flattened as (
    select
        row_no,
        flatten(list_transform (
            sections, -- noqa: PRS
            lambda section, section_no: list_transform(
                section['paragraphs'],
                lambda marked_text: { 'section_no': section_no, 'marked_text': marked_text }
            )
        )) as paragraphs
    from incoming_record
),

listed as (
    select
        getvariable('next_record_id') + row_no as record_id,
        generate_subscripts(paragraphs, 1) as paragraph_no,
        unnest(paragraphs, max_depth := 2)
    from flattened
),

-- Cut after each citation marker, so that the pieces' lengths say where the markers stand.
cut as (
    select
        *,
        list_transform(string_split(marked_text, chr(64977)), lambda piece: spaced_words(piece))
            as pieces
    from listed
)

-- The words stay one string. Splitting it again is cheaper than storing a list.
select
    record_id,
    section_no,
    paragraph_no,
    marked_text,
    list_transform(pieces, lambda piece: len(string_split(piece, ' ')) - (piece = '')::integer)
        as piece_lengths,
    case
        when len(pieces) = 1 then pieces[1]
        else array_to_string(list_filter(pieces, lambda piece: piece != ''), ' ')
    end as spaced
from cut;

-- Names of headings are the vocabulary to match when no MeSH file is loaded.
create or replace temp view incoming_words as
with heading_names as (
    select distinct unnest(headings)['name'] as name from incoming_record
)

select unnest(string_split(spaced, ' ')) as term from incoming_paragraphs
where spaced != ''
union all
select unnest(split_words(name)) as term from heading_names;
