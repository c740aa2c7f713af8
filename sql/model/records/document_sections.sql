-- Readers give the title, the abstract and the body in that order, so the numbers stand.
create or replace table document_sections as
select
    record_id as doc_id,
    section_no as section_id,
    part,
    record_id,
    section_no
from record_sections;
