-- One row. Gold and suggested headings each gain all their ancestors, and the enlarged sets are
-- compared document by document.
create or replace view hierarchical_scores as
with enlarged as (
    select
        judged_headings.doc_id,
        bool_or(judged_headings.is_gold) as is_gold,
        bool_or(judged_headings.is_suggested) as is_suggested
    from judged_headings
    left join heading_ancestors using (descriptor_ui)
    where judged_headings.is_gold or judged_headings.is_suggested
    group by judged_headings.doc_id, coalesce(heading_ancestors.ancestor_ui, descriptor_ui)
),

counted as (
    select
        count_if(is_gold) as count_gold,
        count_if(is_suggested) as count_suggested,
        count_if(is_gold and is_suggested) as count_right
    from enlarged
    group by doc_id
)

select
    avg(ratio(count_right, count_suggested)) as hierarchical_precision,
    avg(ratio(count_right, count_gold)) as hierarchical_recall,
    avg(ratio(2 * count_right, count_gold + count_suggested)) as hierarchical_f
from counted
where count_gold > 0;
