create or replace view noun_phrases as
select
    doc_id,
    part,
    phrase as feature,
    1 as value
from noun_phrase_chunks;

comment on view noun_phrases is 'Noun phrases, without articles and numbers. One row each.';
