-- One row per document: how much it resembles the training documents.
create or replace table familiarity as
select
    scored_documents.doc_id,
    coalesce(known_features.share_known, 0) as share_known,
    coalesce(neighbourhoods.top_similarity, 0) as top_similarity
from scored_documents
left join known_features using (doc_id)
left join neighbourhoods using (doc_id);
