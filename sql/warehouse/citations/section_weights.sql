-- Aljaber et al. (2011), section 4.2. No label is used.
create or replace view section_weights as
select
    published.section,
    case
        when settings.section_weights = 'published' then published.weight
        else coalesce(
            (measured.count_synonyms + measured.count_hypernyms)
            / nullif(measured.count_novel, 0),
            0
        )
    end as weight,
    published.weight as published_weight
from published_section_weights as published
left join corpus_term_profile as measured using (section)
cross join current_citation_settings as settings;

comment on view section_weights is
'One row per kind of section that has a weight. Any other weighs 0.';
comment on column section_weights.weight is
'The share of its novel terms with a synonym in the cited text, plus the share with a hypernym.';
