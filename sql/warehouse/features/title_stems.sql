create or replace view title_stems as
select
    doc_id,
    stem as feature,
    count(*)::float as value
from tokens
anti join stop_words using (term)
where part = 'title'
group by doc_id, stem;

comment on view title_stems is 'Stemmed words of the title.';
