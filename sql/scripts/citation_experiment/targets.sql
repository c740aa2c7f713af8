-- The selected documents, and the contexts of each. Equal texts fall in the same part of a split.
with cited as (
    select
        cited_id as doc_id,
        count(distinct [citing_id, marker_no]) as count_contexts,
        count(*) as count_context_words
    from citation_contexts
    group by cited_id
)

select
    documents.doc_id,
    documents.has_body,
    documents.text_key % 3 = 0 as is_held_out,
    documents.text_key // 3 % 10 as fold,
    coalesce(cited.count_contexts, 0) as count_contexts,
    coalesce(cited.count_context_words, 0) as count_context_words
from documents
semi join selected_documents using (doc_id)
left join cited using (doc_id)
order by documents.doc_id;
