-- One row: what the warehouse holds.
select
    count(*) as documents,
    count(abstract) as with_abstract,
    count(*) filter (where has_body) as with_full_text,
    count(*) filter (where doc_id in (select document_labels.doc_id from document_labels))
        as with_headings,
    count(*) filter (where is_stub) as stubs_without_text,
    min(year) as first_year,
    max(year) as last_year,
    (
        select coalesce(sum(record_paragraphs.count_words), 0)::bigint from record_paragraphs
        semi join document_paragraphs using (record_id, paragraph_no)
    ) as tokens,
    (select count(*) from document_labels) as headings,
    (select count(*) from unresolved_headings) as unresolved_heading_names,
    (select count(*) from citations) as citations,
    (select count(citations.cited_id) from citations) as resolved_citations,
    (
        select count(*) from mesh_descriptors
        where mesh_descriptors.is_current
    ) as mesh_descriptors,
    (select max(mesh_descriptors.edition) from mesh_descriptors) as mesh_edition,
    (
        select count(distinct loads.path) from loads
        where loads.format is not null
    ) as files,
    (select count(*) from tombstones) as deletions,
    (select count(*) from clashes) as clashes,
    (select count(*) from rejections) as rejections
from documents;
