create or replace view term_counts as
select
    doc_id,
    term,
    count(*) as count
from own_tokens
group by doc_id, term;

comment on view term_counts is 'One row per document and word of its own text.';
