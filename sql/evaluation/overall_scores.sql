-- One row. Macro averages follow BioASQ: precision over the suggested headings, recall and F over
-- the gold ones.
create or replace view overall_scores as
with by_document as (
    select
        count(*) as count_documents,
        ratio(sum(count_right), sum(count_suggested)) as micro_precision,
        ratio(sum(count_right), sum(count_gold)) as micro_recall,
        ratio(2 * sum(count_right), sum(count_gold + count_suggested)) as micro_f,
        avg(precision) as document_precision,
        avg(recall) as document_recall,
        avg(f) as document_f,
        avg(precision_at_1) as precision_at_1,
        avg(precision_at_5) as precision_at_5,
        avg(precision_at_10) as precision_at_10,
        avg(ndcg_at_10) as ndcg_at_10,
        ratio(sum(count_shortlisted), sum(count_gold)) as shortlist_recall
    from document_scores
),

by_heading as (
    select
        coalesce(avg(precision) filter (where count_suggested > 0), 0) as macro_precision,
        avg(recall) filter (where count_gold > 0) as macro_recall,
        avg(f) filter (where count_gold > 0) as macro_f
    from heading_scores
)

select
    by_document.*,
    by_heading.*
from by_document
cross join by_heading;
