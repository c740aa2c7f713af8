-- One row per document: the paragraphs that its evidence points into.
create or replace table explained_texts as
with matched as (
    select
        doc_id,
        unnest(matches).paragraph as paragraph_id
    from match_evidence
)

select
    doc_id,
    list(
        { 'paragraph': paragraph_id, 'part': part::varchar, 'text': text } order by paragraph_id
    ) as paragraphs
from paragraphs
where part != 'body' or (doc_id, paragraph_id) in (from matched)
group by doc_id;
