create or replace table tokens as
select
    whole_tokens.* exclude (part),
    if(lacks_title and part = 'title', 'abstract', part) as part
from whole_tokens
inner join hidden_evidence using (doc_id)
where (part != 'body' or not lacks_body) and (part = 'title' or not lacks_abstract);
