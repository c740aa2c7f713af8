-- One row per reference that has an identifier, in the documents of `articles`.
select
    citations.citing_id,
    citations.cited_pmid,
    citations.cited_pmcid,
    citations.cited_doi
from citations
semi join articles on citations.citing_id = articles.doc_id
where concat(citations.cited_pmid, citations.cited_pmcid, citations.cited_doi) != '';
