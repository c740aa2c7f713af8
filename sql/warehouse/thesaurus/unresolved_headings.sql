create or replace view unresolved_headings as
select
    name,
    count(distinct doc_id) as count_documents
from given_labels
where concept_id is null
group by name;

comment on view unresolved_headings is 'One row per name or URI that matches no concept.';
