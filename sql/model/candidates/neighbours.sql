-- One row per document and one of its nearest training documents. In training, a document's own
-- text is no neighbour; `own_folds` is empty in prediction.
create or replace table neighbours as
select
    similar_documents.doc_id,
    similar_documents.row_no,
    similar_documents.similarity,
    row_number() over (
        partition by similar_documents.doc_id
        order by similar_documents.similarity desc, similar_documents.row_no asc
    )::integer as rank
from similar_documents
inner join training_documents using (row_no)
left join own_folds on similar_documents.doc_id = own_folds.doc_id
where training_documents.text_key is distinct from own_folds.text_key
qualify rank <= (select model_settings.count_neighbours from model_settings);
