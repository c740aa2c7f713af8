create or replace view citation_contexts as
select * exclude (cited_pmcid, cited_doi)
from reference_contexts
-- The first test looks idle, but DuckDB can apply it before any join.
where cited_id is not null and cited_id != citing_id;

comment on view citation_contexts is
'One row per word near a marker that cites another document of the warehouse.';
comment on column citation_contexts.distance is
'1 for the word next to the marker. The text of markers holds no words.';
comment on column citation_contexts.section is 'The kind of the citing section.';
comment on column citation_contexts.position is 'That of the word in the citing document.';
