-- Builds a slice of documents from their records. Each field comes from the first record that
-- has it, in an order that does not depend on arrival. No text is tokenised again.
create or replace temp table slice as
select doc_id from document_slices
where slice_no = getvariable('slice_no');

create or replace temp table ranked_records as
with members as (
    select
        record_documents.doc_id,
        records.*
    from identified_records as records
    inner join record_documents using (record_id)
    semi join slice using (doc_id)
    qualify
        records.version
        = max(records.version) over (partition by record_documents.doc_id, records.source_kind)
        and (
            records.source_kind != 'medline'
            or row_number() over (
                partition by records.source_key
                order by records.revised_at desc nulls last, records.is_stub asc
            ) = 1
        )
)

select
    *,
    row_number() over (
        partition by doc_id
        order by
            list_position(['medline', 'jats'], source_kind) asc nulls last,
            revised_at desc nulls last,
            source_key asc,
            record_id desc
    ) as precedence
from members;

insert into labelled_records by name
select
    doc_id,
    record_id,
    row_number() over (partition by doc_id order by precedence) as precedence
from ranked_records
where has_headings
qualify count(*) over (partition by doc_id) > 1;

insert into document_sections by name
-- MEDLINE's copy of an abstract has no citation markers, so a copy that has them comes first.
with marked as (
    select distinct
        record_paragraphs.record_id,
        record_sections.part
    from record_paragraphs
    semi join ranked_records
        on
            record_paragraphs.record_id = ranked_records.record_id
            and ranked_records.source_kind != 'medline'
    semi join record_markers
        on
            record_paragraphs.record_id = record_markers.record_id
            and record_paragraphs.paragraph_no = record_markers.paragraph_no
    inner join record_sections
        on
            record_paragraphs.record_id = record_sections.record_id
            and record_paragraphs.section_no = record_sections.section_no
    where record_sections.part = 'abstract'
),

supplied as (
    select
        ranked_records.doc_id,
        record_sections.part,
        record_sections.record_id,
        record_sections.section_no
    from ranked_records
    inner join record_sections using (record_id)
    left join marked using (record_id, part)
    qualify
        rank() over (
            partition by ranked_records.doc_id, record_sections.part
            order by marked.part is null, ranked_records.precedence
        ) = 1
)

select
    *,
    row_number() over (partition by doc_id order by part, section_no) as section_id
from supplied
order by record_id, section_no;

insert into document_paragraphs by name
select
    document_sections.doc_id,
    document_sections.section_id,
    document_sections.part,
    record_paragraphs.record_id,
    record_paragraphs.paragraph_no,
    row_number() over so_far as paragraph_id,
    sum(record_paragraphs.count_words) over so_far - record_paragraphs.count_words as words_before
from document_sections
semi join slice using (doc_id)
inner join record_paragraphs using (record_id, section_no)
window
    so_far as (
        partition by document_sections.doc_id
        order by document_sections.section_id, record_paragraphs.paragraph_no
    )
order by record_paragraphs.record_id, record_paragraphs.paragraph_no;

insert into documents by name
with texts as (
    select
        paragraphs.doc_id,
        arg_min(paragraphs.text, paragraphs.paragraph_id)
        filter (where paragraphs.part = 'title') as title,
        string_agg(paragraphs.text, chr(10) || chr(10) order by paragraphs.paragraph_id)
        filter (where paragraphs.part = 'abstract') as abstract
    from paragraphs
    semi join slice using (doc_id)
    where paragraphs.part != 'body'
    group by paragraphs.doc_id
),

bodies as (
    select
        document_sections.doc_id,
        min(document_sections.record_id) as record_id
    from document_sections
    semi join slice using (doc_id)
    where document_sections.part = 'body'
    group by document_sections.doc_id
),

merged as (
    select
        doc_id,
        min(pmid) as pmid,
        arg_min(pmcid, precedence) as pmcid,
        arg_min(doi, precedence) as doi,
        arg_min(own_id, precedence) as own_id,
        arg_min(stub_title, precedence) as stub_title,
        bool_or(is_stub) as has_stub,
        arg_min(year, precedence) as year,
        arg_min(journal, precedence) as journal,
        arg_min(journal_id, precedence) as journal_id,
        arg_min(publication_types, precedence) as publication_types,
        -- The method describes the headings, so both come from one record.
        arg_min_null(indexing_method, precedence) filter (where has_headings) as indexing_method,
        arg_min(record_id, precedence) filter (where has_headings) as headings_record_id,
        arg_min(record_id, precedence)
        filter (where has_authors and not is_stub) as authors_record_id,
        list(record_id order by precedence) filter (where has_references) as citing_record_ids
    from ranked_records
    group by doc_id
)

select
    merged.* exclude (citing_record_ids, stub_title, has_stub),
    coalesce(texts.title, merged.stub_title) as title,
    texts.abstract,
    bodies.doc_id is not null as has_body,
    merged.has_stub and texts.doc_id is null and bodies.doc_id is null as is_stub,
    text_key(coalesce(texts.title, merged.stub_title), texts.abstract) as text_key,
    title_key(coalesce(texts.title, merged.stub_title)) as title_key,
    -- The markers in a body point into that record's own list.
    case
        when list_contains(merged.citing_record_ids, bodies.record_id) then bodies.record_id
        else merged.citing_record_ids[1]
    end as references_record_id
from merged
left join texts using (doc_id)
left join bodies using (doc_id)
order by merged.doc_id;
