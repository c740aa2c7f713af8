-- One row per fold and named concept: how often indexers listed it then. Only documents with a PMID
-- count, so that nothing is kept of a private one.
create or replace table concept_statistics as
with listed as (
    select
        doc_id,
        code as concept_ui
    from training_details
    where kind = 'concepts'
)

select
    visible_folds.fold,
    concept_matches.concept_id,
    count(*)::integer as count_named,
    count(listed.doc_id)::integer as count_right
from concept_matches
semi join listed as carrying using (doc_id)
inner join training_documents using (doc_id)
inner join visible_folds on training_documents.fold = visible_folds.seen_fold
left join listed using (doc_id, concept_ui)
where training_documents.pmid is not null
group by visible_folds.fold, concept_matches.concept_id;
