create or replace view unigrams as
select
    doc_id,
    part,
    term as feature,
    1 as value
from tokens
anti join stop_words using (term)
where part != 'body';

comment on view unigrams is 'Words of title and abstract, stop words aside. One row each.';
