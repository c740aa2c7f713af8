-- One row per band of heading frequency: micro scores of the headings in it.
-- Reads heading_counts (descriptor_ui, count_documents).
create or replace view frequency_scores as
with bands as (
    select
        unnest([0, 1, 5, 20, 100, 1000])::bigint as lowest,
        unnest(['0', '1-4', '5-19', '20-99', '100-999', '1000+']) as frequency
),

counted as (
    select
        heading_scores.*,
        coalesce(heading_counts.count_documents, 0)::bigint as count_documents
    from heading_scores
    left join heading_counts using (descriptor_ui)
)

select
    bands.lowest,
    bands.frequency,
    count(*) as count_headings,
    sum(counted.count_gold)::bigint as count_gold,
    ratio(sum(counted.count_right), sum(counted.count_suggested)) as precision,
    ratio(sum(counted.count_right), sum(counted.count_gold)) as recall,
    ratio(2 * sum(counted.count_right), sum(counted.count_gold + counted.count_suggested)) as f
from counted
asof inner join bands on counted.count_documents >= bands.lowest
group by bands.lowest, bands.frequency;
