create or replace view citation_synonyms as
with pairs as (
    select distinct
        doc_id,
        document_term,
        citation_term,
        count
    from single_dictionary
)

select
    doc_id,
    citation_term as feature,
    sum(count)::float as value
from pairs
group by doc_id, citation_term;

comment on view citation_synonyms is
'Words of citation contexts that the text lacks, while it has a synonym or hypernym of them.';
