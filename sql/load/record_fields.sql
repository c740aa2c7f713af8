-- What a condition of --text-where sees: each incoming record, under the names of `documents`.
select
    row_no,
    pmid,
    pmcid,
    doi,
    own_id,
    part_text(sections, 'title') as title,
    part_text(sections, 'abstract') as abstract,
    year,
    journal,
    journal_id,
    indexing_method,
    publication_types,
    list_contains(list_transform(sections, lambda entry: entry['part']), 'body') as has_body,
    len(headings) > 0 as has_headings
from incoming_record;
