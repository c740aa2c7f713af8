-- Stores every incoming record. remove_obsolete_records.sql drops those that lose to another.
insert into records by name
select
    getvariable('next_record_id') + incoming.row_no as record_id,
    incoming_files.load_id,
    incoming.source_kind,
    incoming.version,
    incoming.pmid,
    incoming.pmcid,
    incoming.doi,
    incoming.own_id,
    incoming.year,
    incoming.journal,
    incoming.journal_id,
    incoming.indexing_method,
    incoming.publication_types,
    case
        when incoming.source_kind = 'medline'
            then concat('medline:', incoming.pmid, '.', incoming.version)
        when
            incoming.source_kind = 'jats'
            and concat(incoming.pmid, incoming.pmcid, incoming.doi) != ''
            then concat('jats:', incoming.pmid, ':', incoming.pmcid, ':', incoming.doi)
        -- Two files may both call a record "1", so a user's keys hold the file's path.
        else concat('file:', incoming_files.path, ':', coalesce(
            'pmid:' || incoming.pmid,
            'id:' || incoming.own_id,
            incoming.pmcid,
            incoming.doi,
            md5(incoming.sections::varchar)
        ))
    end as source_key,
    coalesce(
        incoming.revised_on::timestamp,
        case when incoming.source_kind = 'other' then incoming_files.modified_at end
    ) as revised_at,
    len(incoming.headings) > 0 as has_headings,
    len(incoming.authors) > 0 as has_authors,
    len(incoming.reference_list) > 0 as has_references
from incoming_record as incoming
inner join incoming_files using (file_no)
order by incoming.row_no;

insert into record_headings by name
select
    getvariable('next_record_id') + row_no as record_id,
    unnest(headings, max_depth := 2)
from incoming_record;

insert into record_authors by name
select
    getvariable('next_record_id') + row_no as record_id,
    generate_subscripts(authors, 1) as author_no,
    unnest(authors, max_depth := 2)
from incoming_record;

insert into record_references by name
with listed as (
    select
        getvariable('next_record_id') + row_no as record_id,
        generate_subscripts(reference_list, 1) as reference_no,
        unnest(reference_list, max_depth := 2)
    from incoming_record
)

select
    *,
    pmid as cited_pmid,
    title_key(title) as title_key
from listed;

insert into record_markers by name
with listed as (
    select
        getvariable('next_record_id') + row_no as record_id,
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

insert into record_sections by name
with listed as (
    select
        getvariable('next_record_id') + row_no as record_id,
        generate_subscripts(sections, 1) as section_no,
        unnest(sections) as section
    from incoming_record
)

select
    record_id,
    section_no,
    section['part'] as part,
    section['heading'] as heading,
    section['category'] as category,
    section['path'] as path
from listed;

insert into record_paragraphs by name
select
    record_id,
    section_no,
    paragraph_no,
    marked_text,
    list_sum(piece_lengths) as count_words
from incoming_paragraphs;

create or replace temp table batch_word_ids as
select
    term,
    word_id
from words
semi join batch_words using (term);

-- DuckDB takes an unnested list for small, and would hash the tokens, not the words. That is
-- slower, and leaves the tokens out of order, so that they compress badly.
set disabled_optimizers = 'join_order,build_side_probe_side';

insert into record_tokens by name
with split as (
    select
        record_id,
        paragraph_no,
        generate_subscripts(terms, 1) as word_no,
        unnest(terms) as term
    from (
        select
            record_id,
            paragraph_no,
            string_split(spaced, ' ') as terms
        from incoming_paragraphs
        where spaced != ''
    ) as listed
)

select
    split.record_id,
    split.paragraph_no,
    split.word_no,
    batch_word_ids.word_id
from split
inner join batch_word_ids using (term);

reset disabled_optimizers;
