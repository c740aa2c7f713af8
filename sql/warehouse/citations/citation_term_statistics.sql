-- Aljaber et al. (2011), equations 3 and 4.
create or replace view citation_term_statistics as
select
    citation_contexts.term,
    count(*) as count,
    avg(coalesce(section_weights.weight, 0)) as mean_section_weight,
    avg(citation_contexts.distance) as mean_distance
from citation_contexts
left join section_weights using (section)
group by citation_contexts.term;

comment on view citation_term_statistics is
'One row per word of any citation context: where it tends to stand.';
