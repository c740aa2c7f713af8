-- Runs in a warehouse. One row per document of `looked_up` and word near a marker that cites it.
-- Documents are found by identifier, so they need not be in this warehouse.
create or replace temp view citing_words as
with targets as (
    select
        looked_up.doc_id,
        citation_mentions.citing_id,
        citation_mentions.marker_no
    from looked_up
    inner join citation_mentions on looked_up.pmid = citation_mentions.cited_pmid
    union distinct
    select
        looked_up.doc_id,
        citation_mentions.citing_id,
        citation_mentions.marker_no
    from looked_up
    inner join citation_mentions on looked_up.pmcid = citation_mentions.cited_pmcid
    union distinct
    select
        looked_up.doc_id,
        citation_mentions.citing_id,
        citation_mentions.marker_no
    from looked_up
    inner join citation_mentions on looked_up.doi = citation_mentions.cited_doi
),

markers as (
    select
        *,
        count(*) over (partition by doc_id) as count_markers
    from targets
)

select
    markers.*,
    reference_contexts.term,
    reference_contexts.stem_key,
    reference_contexts.distance,
    reference_contexts.position
from reference_contexts
inner join markers using (citing_id, marker_no)
where reference_contexts.distance <= 25;
