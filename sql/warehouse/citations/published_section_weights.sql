create or replace view published_section_weights as
select
    published.section,
    published.weight::double as weight
from (
    values
        ('discussion', 0.27),
        ('introduction', 0.24),
        ('results', 0.23),
        ('methods', 0.15),
        ('experiments', 0.16),
        ('abstract', 0.17),
        ('conclusion', 0.12),
        ('future work', 0.15)
) as published (section, weight);

comment on view published_section_weights is
'One row per kind of section, with its weight in Aljaber et al. (2011), section 5.2.';
