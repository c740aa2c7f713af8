-- One row per row of `articles`: its document, if the warehouse has one, and what that is made of.
with by_pmcid as (
    select
        documents.pmcid,
        max(documents.doc_id) as doc_id
    from documents
    semi join articles using (pmcid)
    group by documents.pmcid
),

by_doi as (
    select
        documents.doi,
        max(documents.doc_id) as doc_id
    from documents
    semi join articles using (doi)
    group by documents.doi
),

placed as (
    select
        articles.row_no,
        articles.pmid,
        articles.pmcid,
        articles.doi,
        coalesce(articles.pmid, by_pmcid.doc_id, by_doi.doc_id, articles.doc_id) as doc_id
    from articles
    left join by_pmcid on articles.pmcid = by_pmcid.pmcid
    left join by_doi on articles.doi = by_doi.doi
),

sources as (
    select
        record_documents.doc_id,
        bool_or(records.source_kind = 'medline') as has_medline,
        bool_or(records.source_kind = 'jats') as has_jats
    from record_documents
    semi join placed using (doc_id)
    inner join records using (record_id)
    where not records.is_stub -- Fetching a stub brings its text.
    group by record_documents.doc_id
)

select
    coalesce(placed.pmid, documents.pmid) as pmid,
    coalesce(documents.pmcid, placed.pmcid) as pmcid,
    coalesce(documents.doi, placed.doi) as doi,
    documents.doc_id,
    sources.has_medline is true as has_medline,
    sources.has_jats is true as has_jats,
    documents.has_body is true as has_body
from placed
left join documents on placed.doc_id = documents.doc_id
left join sources on placed.doc_id = sources.doc_id
order by placed.row_no;
