create or replace view citation_stems as
select
    cited_id as doc_id,
    stem as feature,
    count(*)::float as value
from citation_contexts
anti join stop_words using (term)
group by cited_id, stem;

comment on view citation_stems is 'Stemmed words that other articles use when they cite this one.';
