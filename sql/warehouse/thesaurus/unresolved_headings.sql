create or replace view unresolved_headings as
select
    name,
    count(distinct doc_id) as count_documents
from given_headings
where descriptor_ui is null
group by name;

comment on view unresolved_headings is 'One row per heading name that matches no descriptor.';
