-- After MetaMap Indexing: a concept counts by how often it is named, a title mention most, and by
-- how specific it is, in depth of the tree and in words. The concepts are MeSH's already.
create or replace view mmi_headings as
with mentioned as (
    select
        doc_id,
        descriptor_ui,
        least(sum(case when part = 'title' then 5 else 1 end), 10) as frequency,
        max(count_words) as count_words
    from concept_mentions
    where part != 'body'
    group by doc_id, descriptor_ui
),

depths as (
    select
        descriptor_ui,
        max(len(string_split(tree_number, '.'))) as depth
    from tree_numbers
    group by descriptor_ui
)

select
    mentioned.doc_id,
    mentioned.descriptor_ui as feature,
    1 as value
from mentioned
left join depths using (descriptor_ui)
qualify row_number() over (
    partition by mentioned.doc_id
    order by
        mentioned.frequency * (coalesce(depths.depth, 1) + mentioned.count_words) desc,
        mentioned.descriptor_ui asc
) <= 12;

comment on view mmi_headings is 'MMI''s suggestions: the 12 most telling concepts of the text.';
