-- One row per document.
create or replace view document_scores as
with counted as (
    select
        doc_id,
        count_if(is_gold)::integer as count_gold,
        count_if(is_suggested)::integer as count_suggested,
        count_if(is_gold and is_suggested)::integer as count_right,
        count_if(is_gold and rank is not null)::integer as count_shortlisted,
        count(*) filter (where is_gold and rank <= 1) / 1 as precision_at_1,
        count(*) filter (where is_gold and rank <= 5) / 5 as precision_at_5,
        count(*) filter (where is_gold and rank <= 10) / 10 as precision_at_10,
        coalesce(sum(1 / log2(rank + 1)) filter (where is_gold and rank <= 10), 0) as gain_at_10
    from judged_headings
    group by doc_id
)

select
    * exclude (gain_at_10),
    ratio(count_right, count_suggested) as precision,
    ratio(count_right, count_gold) as recall,
    ratio(2 * count_right, count_gold + count_suggested) as f,
    ratio(gain_at_10, list_sum(
        list_transform(range(least(count_gold, 10)), lambda place: 1 / log2(place + 2))
    )) as ndcg_at_10
from counted;
