create or replace view stems as
select
    doc_id,
    stem as feature,
    sum(case when part = 'title' then 2 else 1 end)::float as value
from tokens
anti join stop_words using (term)
where part != 'body'
group by doc_id, stem;

comment on view stems is 'Stemmed words of title and abstract. A title word counts twice.';
