-- A review says nothing of the concepts that it was not asked about, so those stand.
create or replace temp view listed_concepts as
select ingested.* from ingested_listed_concepts as ingested
anti join review_decisions
    on
        ingested.doc_id = review_decisions.doc_id
        and ingested.concept_ui = review_decisions.ui
        and review_decisions.kind = 'concepts'
union all by name
select
    doc_id,
    ui as concept_ui,
    name,
    'Other' as kind
from review_decisions
where kind = 'concepts' and is_accepted;
