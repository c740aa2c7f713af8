insert into removed_identifiers by name
select
    pmid,
    pmcid,
    doi,
    source_key
from records
where record_id in (from removed_records);

delete from record_clashes
where record_id in (from removed_records);

delete from records
where record_id in (from removed_records);

delete from record_sections
where record_id in (from removed_records);

delete from record_paragraphs
where record_id in (from removed_records);

delete from record_tokens
where record_id in (from removed_records);

delete from record_headings
where record_id in (from removed_records);

delete from record_concepts
where record_id in (from removed_records);

delete from record_keywords
where record_id in (from removed_records);

delete from record_authors
where record_id in (from removed_records);

delete from record_references
where record_id in (from removed_records);

delete from record_markers
where record_id in (from removed_records);
