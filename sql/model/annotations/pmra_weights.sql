-- One row per document and stem: the probability that the document is about it (Lin and Wilbur
-- 2007, with their rates 0.022 and 0.013). Two documents' similarity is the sum, over shared
-- stems, of both weights times the idf. Title words count twice.
create or replace view pmra_weights as
with counted as (
    select
        doc_id,
        stem,
        sum(case when part = 'title' then 2 else 1 end) as tf
    from tokens
    anti join stop_words using (term)
    where part != 'body' and regexp_matches(stem, '\pL')
    group by doc_id, stem
)

select
    doc_id,
    stem,
    (1 / (1 + exp(least(
        (tf - 1) * ln(0.013 / 0.022) + (0.022 - 0.013) * sum(tf) over (partition by doc_id), 50
    ))))::float as weight
from counted;
