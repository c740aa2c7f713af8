-- One row. Gold and suggested headings each gain all their ancestors, and the enlarged sets are
-- compared document by document (Kiritchenko et al. 2005). Ancestors are found by tree number,
-- since the links between descriptors hold a cycle. Reads tree_positions (descriptor_ui,
-- tree_number).
create or replace view hierarchical_scores as
with chosen as (
    select
        doc_id,
        descriptor_ui,
        is_gold,
        is_suggested
    from judged_headings
    where is_gold or is_suggested
),

prefixes as (
    select
        descriptor_ui,
        unnest(list_transform(
            range(1, len(string_split(tree_number, '.'))),
            lambda depth: array_to_string(string_split(tree_number, '.')[:depth], '.')
        )) as tree_number
    from tree_positions
    semi join chosen using (descriptor_ui)
),

lineages as (
    select
        prefixes.descriptor_ui,
        tree_positions.descriptor_ui as ancestor_ui
    from prefixes
    inner join tree_positions using (tree_number)
    union distinct
    select
        descriptor_ui,
        descriptor_ui as ancestor_ui
    from chosen
),

enlarged as (
    select
        chosen.doc_id,
        bool_or(chosen.is_gold) as is_gold,
        bool_or(chosen.is_suggested) as is_suggested
    from chosen
    inner join lineages using (descriptor_ui)
    group by chosen.doc_id, lineages.ancestor_ui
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
from counted;
