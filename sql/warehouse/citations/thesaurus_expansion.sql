-- Aljaber et al. (2011), section 5.1, "Thesaural Expansion".
create or replace view thesaurus_expansion as
select
    term_counts.doc_id,
    term_counts.term as document_term,
    related_terms.related_term as term,
    related_terms.relation,
    term_counts.count
from term_counts
inner join related_terms using (term);

comment on view thesaurus_expansion is
'One row per word of a document and synonym or hypernym of it, with the word''s count.';
