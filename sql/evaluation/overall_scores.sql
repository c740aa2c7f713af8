-- One row. Macro averages follow BioASQ: precision over the suggested headings, recall and F over
-- the gold ones. Averages over documents pass over those with no gold heading.
create or replace view overall_scores as
with by_document as (
    select
        count(*) as count_documents,
        ratio(sum(count_right), sum(count_suggested)) as micro_precision,
        ratio(sum(count_right), sum(count_gold)) as micro_recall,
        ratio(2 * sum(count_right), sum(count_gold + count_suggested)) as micro_f,
        coalesce(avg(precision) filter (where count_gold > 0), 0) as document_precision,
        coalesce(avg(recall) filter (where count_gold > 0), 0) as document_recall,
        coalesce(avg(f) filter (where count_gold > 0), 0) as document_f,
        coalesce(avg(precision_at_1) filter (where count_gold > 0), 0) as precision_at_1,
        coalesce(avg(precision_at_5) filter (where count_gold > 0), 0) as precision_at_5,
        coalesce(avg(precision_at_10) filter (where count_gold > 0), 0) as precision_at_10,
        coalesce(avg(ndcg_at_10) filter (where count_gold > 0), 0) as ndcg_at_10,
        ratio(sum(count_shortlisted), sum(count_gold)) as shortlist_recall
    from document_scores
),

by_heading as (
    select
        coalesce(avg(precision) filter (where count_suggested > 0), 0) as macro_precision,
        coalesce(avg(recall) filter (where count_gold > 0), 0) as macro_recall,
        coalesce(avg(f) filter (where count_gold > 0), 0) as macro_f
    from heading_scores
)

select
    by_document.*,
    by_heading.*
from by_document
cross join by_heading;
