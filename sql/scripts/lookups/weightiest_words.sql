-- For each document and class in `weights`, the three words of the text that speak most for it.
with spellings as (
    select
        doc_id,
        stem as feature,
        arg_min(term, position) as term
    from tokens
    where part != 'body' and length(term) > 2
    group by doc_id, stem
),

weighed as (
    select
        weights.doc_id,
        weights.label_id as class_id,
        spellings.term,
        sum(weights.weight) as weight
    from weights
    inner join vocabulary using (column_no)
    inner join spellings using (doc_id, feature)
    where spellings.term not in (select stop_words.term from stop_words)
    group by weights.doc_id, weights.label_id, spellings.term
)

select
    doc_id,
    class_id,
    list(term order by weight desc, term asc)[:3] as words
from weighed
where weight > 0
group by doc_id, class_id;
