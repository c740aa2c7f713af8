create or replace view stem_bigrams as
with pairs as (
    select
        doc_id,
        stem || ' ' || lead(stem) over (partition by doc_id, paragraph_id order by position)
            as feature
    from tokens
    anti join stop_words using (term)
    where part != 'body'
)

select
    doc_id,
    feature,
    count(*)::float as value
from pairs
where feature is not null
group by doc_id, feature;

comment on view stem_bigrams is
'Pairs of neighbouring stems in title and abstract, stop words aside.';
