-- One row per label and term of one word.
create or replace table label_spellings as
select distinct
    descriptor_ui,
    word_key(lower(term)) as word_key
from label_terms
where not contains(term, ' ');
