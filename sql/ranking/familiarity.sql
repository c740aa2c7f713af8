-- One row per document: how much it resembles the training documents.
create or replace table familiarity as
with known as (
    select
        feature_values.doc_id,
        count(vocabulary.column_no) / count(*) as share_known
    from feature_values
    left join vocabulary using (family_no, feature)
    where feature_values.family_no = 0
    group by feature_values.doc_id
)

select
    scored_documents.doc_id,
    coalesce(known.share_known, 0) as share_known,
    coalesce(neighbourhoods.top_similarity, 0) as top_similarity
from scored_documents
left join known using (doc_id)
left join neighbourhoods using (doc_id);
