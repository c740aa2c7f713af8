-- One row per document and stem or matched descriptor that is rare enough to point to a heading.
create or replace table document_cues as
select
    known_values.doc_id,
    known_values.column_no,
    known_values.value > 1 as is_repeated
from known_values
inner join families using (family_no)
where
    families.name in ('stems', 'matched_descriptors')
    and known_values.is_shared
    and known_values.idf > 4;
