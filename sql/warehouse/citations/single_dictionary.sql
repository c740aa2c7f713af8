-- Aljaber et al. (2011), section 5.1. Its step 4 prints a set difference, but its prose and its
-- Figure 5 describe the intersection, as here.
create or replace view single_dictionary as
with candidates as materialized (
    select
        novel_terms.doc_id,
        novel_terms.term as citation_term,
        related_terms.related_term as phrase,
        related_terms.relation
    from novel_terms
    inner join related_terms using (term)
),

candidate_words as (
    select distinct
        doc_id,
        unnest(string_split(phrase, ' ')) as term
    from candidates
),

candidate_documents as (
    select distinct doc_id from candidates
),

-- The first join looks idle, but it is cheap and leaves far less for the second.
candidate_tokens as ( -- noqa: ST03
    select own_tokens.* from own_tokens
    inner join candidate_documents using (doc_id)
    inner join candidate_words using (doc_id, term)
)

select
    candidates.doc_id,
    candidates.phrase as document_term,
    candidates.citation_term,
    candidates.relation,
    found.count
from candidates
inner join phrase_counts('candidates', 'candidate_tokens') as found using (doc_id, phrase);

comment on view single_dictionary is
'One row per document, novel term of its contexts, and synonym or hypernym of that in its text.';
comment on column single_dictionary.relation is
'What document_term is to citation_term: synonym or hypernym.';
comment on column single_dictionary.count is 'How often the document uses document_term.';
