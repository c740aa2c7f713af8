-- From every thesaurus, but only for the words that the selected documents or their contexts use.
with used as (
    select tokens.term from tokens
    semi join selected_documents using (doc_id)
    union distinct
    select citation_contexts.term from citation_contexts
    where citation_contexts.cited_id in (select selected_documents.doc_id from selected_documents)
)

select related_terms.* from related_terms
semi join used using (term);
