-- One row per further name of a supplementary concept. Texts do not spell out the long ones.
select
    concept_id as concept_ui,
    term
from concept_terms
where source = 'MeSH supplementary' and not is_preferred and strlen(term) <= 40;
