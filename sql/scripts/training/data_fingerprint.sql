-- One row: a digest of the selected documents' ids, texts and headings, in whatever order.
with facts as (
    select concat(doc_id, ' ', exact_text_key(title, abstract)) as fact from documents
    semi join selected_documents using (doc_id)
    union all
    select concat(doc_id, ' ', descriptor_ui) as fact from headings
    semi join selected_documents using (doc_id)
)

select left(md5(coalesce(sum(text_number(fact)), 0)::varchar), 16) as fingerprint from facts;
