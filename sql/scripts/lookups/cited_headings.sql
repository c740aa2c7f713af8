-- Runs in a warehouse. One row per document of `looked_up` and indexed paper that it cites, other
-- than the `withheld` ones. With $1, only stubs count, as no model can be tested on those.
with links as (
    select
        looked_up.*,
        documents.doc_id as cited_id
    from looked_up
    inner join documents on looked_up.cited_pmid = documents.pmid
    union all
    select
        looked_up.*,
        documents.doc_id as cited_id
    from looked_up
    inner join documents on looked_up.cited_doi = documents.doi
),

papers as (
    select
        links.doc_id,
        links.cited_id,
        documents.pmid,
        documents.doi,
        documents.title,
        documents.year,
        min(links.reference_no) as reference_no
    from links
    inner join documents on links.cited_id = documents.doc_id
    anti join withheld as by_pmid on documents.pmid = by_pmid.pmid
    anti join withheld as by_pmcid on documents.pmcid = by_pmcid.pmcid
    anti join withheld as by_doi on documents.doi = by_doi.doi
    where links.text_key != documents.text_key and (documents.is_stub or not $1)
    group by all
),

carried as (
    select
        given_labels.doc_id as cited_id,
        list(distinct given_labels.concept_id) as descriptor_uis
    from given_labels
    where given_labels.doc_id in (select papers.cited_id from papers)
    group by given_labels.doc_id
)

select
    papers.*,
    carried.descriptor_uis
from papers
inner join carried using (cited_id);
