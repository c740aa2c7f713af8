-- What a condition of --text-where sees: each incoming record, under the names of `documents`.
select
    row_no,
    pmid,
    pmcid,
    doi,
    own_id,
    title_of(sections) as title,
    abstract_of(sections) as abstract,
    year,
    journal,
    journal_id,
    indexing_method,
    publication_types,
    includes_body(sections) as has_body,
    len(headings) > 0 as has_headings
from incoming_record;
