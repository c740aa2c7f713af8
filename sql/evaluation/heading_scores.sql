-- One row per heading that is gold or suggested for some document.
create or replace view heading_scores as
with counted as (
    select
        descriptor_ui,
        count_if(is_gold)::integer as count_gold,
        count_if(is_suggested)::integer as count_suggested,
        count_if(is_gold and is_suggested)::integer as count_right
    from judged_headings
    where is_gold or is_suggested
    group by descriptor_ui
)

select
    *,
    ratio(count_right, count_suggested) as precision,
    ratio(count_right, count_gold) as recall,
    ratio(2 * count_right, count_gold + count_suggested) as f
from counted;
