-- One row per document of `looked_up` and stem that other articles use near their citations of it:
-- the share of those citations that have it. Documents are found by identifier, so they need not
-- be in this warehouse.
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
),

near as (
    select distinct
        markers.doc_id,
        markers.citing_id,
        markers.marker_no,
        markers.count_markers,
        reference_contexts.stem_key
    from reference_contexts
    inner join markers using (citing_id, marker_no)
    where reference_contexts.distance <= 25
)

select
    doc_id,
    stem_key,
    (count(*) / any_value(count_markers))::float as share,
    any_value(count_markers)::float as count_markers
from near
group by doc_id, stem_key;
