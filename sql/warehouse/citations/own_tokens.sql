create or replace view own_tokens as
select
    doc_id,
    paragraph_id,
    position,
    term
from tokens
where
    part != 'body'
    or (select settings.document_text = 'full' from current_citation_settings as settings);

comment on view own_tokens is 'One row per token of the text that `document_text` chooses.';
