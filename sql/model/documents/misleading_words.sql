-- One row per document and word that looks like a label's name and means something else there, as
-- FISH is no fish.
create or replace table misleading_words as
select
    doc_id,
    homonyms.term,
    homonyms.is_acronym
from homonyms
left join label_spellings on word_key(homonyms.term) = label_spellings.word_key
group by doc_id, homonyms.term, homonyms.is_acronym
having not (homonyms.is_acronym and coalesce(bool_or(label_spellings.may_be_acronym), true));
