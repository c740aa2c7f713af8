-- Aljaber et al. (2011), equations 5 and 6, and the filter that follows them.
-- noqa: disable=LT02,LT09
create or replace macro combined_tf_idf(with_citations, expansion, relations) as table
with terms as materialized (
    select doc_id, term, tf from combined_tf(with_citations, expansion, relations)
),

lengths as (
    select doc_id, sum(tf) as total_tf from terms
    group by doc_id
),

frequencies as (
    select
        term,
        count(*) as count_documents,
        count(*) / (select count(*) from lengths) as share
    from terms
    group by term
),

judged as (
    select
        term,
        log10(1 / share) as idf,
        term not in (select stop_words.term from stop_words)
        and share <= 0.7
        and case
            when settings.document_text = 'full' then share >= 0.01
            else count_documents >= 3
        end as is_kept
    from frequencies
    cross join current_citation_settings as settings
)

select
    terms.doc_id,
    terms.term,
    terms.tf / lengths.total_tf as tf,
    judged.idf,
    terms.tf / lengths.total_tf * judged.idf as tf_idf,
    judged.is_kept
from terms
inner join lengths using (doc_id)
inner join judged using (term);

comment on macro table combined_tf_idf is -- noqa: PRS
'As `tf_idf`, with the arguments of `combined_tf`.';
