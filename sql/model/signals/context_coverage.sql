-- One row per finalist of a cited document: how far the citing passages use its name.
create or replace view context_coverage as
with cited as (
    select
        doc_id,
        max(count_markers) as count_markers
    from incoming_stems
    group by doc_id
)

select
    finalists.doc_id,
    finalists.label_id,
    any_value(cited.count_markers) as count_markers,
    sum(label_words.share * coalesce(incoming_stems.share, 0))::float as name_in_contexts,
    min(coalesce(incoming_stems.share, 0)) as whole_name_in_contexts
from finalists
inner join cited using (doc_id)
inner join label_words using (label_id)
left join incoming_stems using (doc_id, stem_key)
group by finalists.doc_id, finalists.label_id;
