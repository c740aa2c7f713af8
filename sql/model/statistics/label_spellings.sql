-- One row per label and term of one word. MeSH writes acronyms with capitals. Another vocabulary
-- may not, so any of its terms could be one.
create or replace table label_spellings as
select
    descriptor_ui,
    word_key(lower(term)) as word_key,
    bool_or(regexp_matches(term, '.[A-Z]') or labels.descriptor_class is null) as may_be_acronym
from label_terms
inner join labels using (descriptor_ui)
where not contains(term, ' ')
group by descriptor_ui, word_key;
