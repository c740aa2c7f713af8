-- One row per document being scored. A new document has the fold that sees all training documents.
create or replace table scored_documents as
with lengths as (
    select
        doc_id,
        count_if(part = 'title')::integer as count_title_words,
        count_if(part = 'abstract')::integer as count_abstract_words,
        nullif(count_if(part = 'body'), 0)::integer as count_body_words
    from tokens
    group by doc_id
)

select
    documents.doc_id,
    documents.year,
    documents.text_key,
    lengths.count_body_words,
    coalesce(documents.journal_id, lower(documents.journal)) as journal_key,
    coalesce(own_folds.fold, (select max(fold_sizes.fold) from fold_sizes)) as fold,
    coalesce(lengths.count_title_words, 0) as count_title_words,
    coalesce(lengths.count_abstract_words, 0) as count_abstract_words
from documents
left join lengths using (doc_id)
left join own_folds using (doc_id);
