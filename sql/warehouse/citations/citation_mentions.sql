create or replace view citation_mentions as
select
    documents.doc_id as citing_id,
    record_references.cited_id,
    record_references.cited_pmid,
    record_references.pmcid as cited_pmcid,
    record_references.doi as cited_doi,
    record_markers.reference_no,
    record_markers.marker_no,
    documents.year as citing_year,
    document_paragraphs.section_id,
    -- Not from `sections`, which would work out the kind of every section before the join.
    section_kind(
        record_sections.part,
        record_sections.path,
        record_sections.category,
        rules.patterns,
        rules.kinds
    ) as section,
    document_paragraphs.paragraph_id,
    record_markers.place,
    document_paragraphs.words_before + record_markers.words_before as position,
    record_markers.record_id,
    record_markers.paragraph_no,
    record_markers.words_before
from record_references
inner join record_markers using (record_id, reference_no)
inner join document_paragraphs using (record_id, paragraph_no)
inner join documents
    on
        document_paragraphs.doc_id = documents.doc_id
        and record_markers.record_id = documents.references_record_id
-- These always match. As inner joins they would come first, and for every marker of the corpus.
left join document_sections
    on
        document_paragraphs.doc_id = document_sections.doc_id
        and document_paragraphs.section_id = document_sections.section_id
left join record_sections
    on
        record_markers.record_id = record_sections.record_id
        and document_sections.section_no = record_sections.section_no
cross join ordered_section_rules as rules
where
    coalesce(documents.year, 9999) <= (
        select coalesce(settings.as_of_year, 9999) from current_citation_settings as settings
    );

comment on view citation_mentions is
'One row per citation marker in a text and reference that it cites. Ranges are expanded.';
comment on column citation_mentions.marker_no is 'Tells apart the markers of the citing article.';
comment on column citation_mentions.section is 'The kind of the section that holds the marker.';
comment on column citation_mentions.place is 'Which marker of its paragraph it is, from 1.';
comment on column citation_mentions.position is 'That of the last token before the marker.';
comment on column citation_mentions.words_before is 'Within the marker''s paragraph.';
