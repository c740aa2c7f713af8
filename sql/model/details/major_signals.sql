-- One row per likely label: how it stands among the document's others. The major topics' ranker
-- gets this with all that the second ranker got.
create or replace view major_signals as
with weighed as (
    select
        doc_id,
        label_id,
        first_score,
        tree_branch // 100 as category,
        first_score * coalesce(share_major, 0.4) as weight,
        (major_votes + 0.02) / (votes + 0.05) as neighbour_share_major,
        coalesce(title_matches, 0) + coalesce(abstract_matches, 0) as uses,
        sign(coalesce(title_matches, 0)) * weight as title_weight
    from finalists
),

compared as (
    select
        doc_id,
        label_id,
        first_score as heading_score,
        weight as major_weight,
        neighbour_share_major,
        rank() over (partition by doc_id order by weight desc) as weight_rank,
        weight / sum(weight) over in_document as weight_share,
        sum(weight) over in_document as sum_weights,
        sum(title_weight) over in_document - title_weight as rival_title_weight,
        uses / nullif(max(uses * sign(floor(5 * weight))) over in_document, 0) as share_of_uses,
        sum(weight) over (partition by doc_id, category) - weight as rival_category_weight
    from weighed
    window in_document as (partition by doc_id)
)

select compared.* from compared
semi join likely_labels using (doc_id, label_id);
