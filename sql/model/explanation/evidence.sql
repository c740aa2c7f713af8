-- One row per explained heading, with what the model saw in its favour.
-- Reads explained (doc_id, label_id, descriptor_ui), and found_passages, which the lookup
-- passage_evidence yields.
create or replace table evidence as
with neighbourhood_sizes as (
    select
        doc_id,
        count(*)::integer as count_similar
    from neighbours
    group by doc_id
)

select
    doc_id,
    explained.descriptor_ui,
    if(stated_labels.applies, stated_labels.statement, null) as statement,
    coalesce(match_evidence.matches, []) as matches,
    coalesce(scattered_evidence.scattered_words, []) as scattered_words,
    coalesce(term_evidence.terms, []) as terms,
    coalesce(neighbourhood_sizes.count_similar, 0) as count_similar,
    coalesce(neighbour_evidence.count_similar_carrying, 0) as count_similar_carrying,
    coalesce(neighbour_evidence.similar_articles, []) as similar_articles,
    coalesce(cited_evidence.count_cited_carrying, 0) as count_cited_carrying,
    coalesce(cited_evidence.cited_papers, []) as cited_papers,
    coalesce(found_passages.citing_passages, []) as citing_passages
from explained
left join neighbourhood_sizes using (doc_id)
left join stated_labels using (doc_id, label_id)
left join match_evidence using (doc_id, label_id)
left join scattered_evidence using (doc_id, label_id)
left join term_evidence using (doc_id, label_id)
left join neighbour_evidence using (doc_id, label_id)
left join cited_evidence using (doc_id, label_id)
left join found_passages using (doc_id, label_id);
