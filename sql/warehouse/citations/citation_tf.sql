-- Aljaber et al. (2011), equations 7 to 10.
create or replace view citation_tf as
with weighted as (
    select
        citation_contexts.cited_id as doc_id,
        citation_contexts.term,
        count(*) as count,
        sum(coalesce(section_weights.weight, 0)) as section_gain,
        sum(1 / citation_contexts.distance) as distance_gain
    from citation_contexts
    left join section_weights using (section)
    group by citation_contexts.cited_id, citation_contexts.term
)

select
    doc_id,
    term,
    count,
    count + section_gain as section_tf,
    count + distance_gain as distance_tf,
    count + section_gain + distance_gain as section_distance_tf
from weighted;

comment on view citation_tf is
'One row per document and word of its citation contexts: the count, plain and weighted.';
