-- One row per id of `articles` and paper known to cite it, loaded or not.
select
    citations.cited_id,
    citations.citing_id
from citations
semi join articles on citations.cited_id = articles.doc_id
union distinct
select
    citation_pairs.cited_pmid as cited_id,
    citation_pairs.citing_pmid as citing_id
from citation_pairs
semi join articles on citation_pairs.cited_pmid = articles.doc_id;
