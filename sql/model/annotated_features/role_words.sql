create or replace view role_words as
select
    sentence_words.doc_id,
    sentence_words.part,
    coalesce(sentence_roles.role, 'title') || ':' || sentence_words.term as feature,
    1 as value
from sentence_words
left join sentence_roles using (doc_id, paragraph_id, sentence_no)
anti join stop_words using (term);

comment on view role_words is
'Words with the role of their sentence, such as methods:rats. One row each.';
