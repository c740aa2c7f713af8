-- The published weights, so that a value does not depend on the other documents being scored.
create or replace view weighted_citation_stems as
select
    contexts.cited_id as doc_id,
    contexts.stem as feature,
    sum(1 + coalesce(published.weight, 0) + 1 / contexts.distance)::float as value
from citation_contexts as contexts
anti join stop_words using (term)
left join published_section_weights as published using (section)
group by contexts.cited_id, contexts.stem;

comment on view weighted_citation_stems is
'As `citation_stems`, weighted by the citing section and by nearness to the marker.';
