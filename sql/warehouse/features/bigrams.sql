create or replace view bigrams as
with pairs as (
    select
        doc_id,
        part,
        term || ' ' || lead(term) over (partition by doc_id, paragraph_id order by position)
            as feature
    from tokens
    anti join stop_words using (term)
    where part != 'body'
)

select
    doc_id,
    part,
    feature,
    1 as value
from pairs
where feature is not null;

comment on view bigrams is 'Pairs of neighbouring words, stop words aside. One row each.';
