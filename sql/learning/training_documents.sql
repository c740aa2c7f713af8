-- One row per training document, in an order as good as random. Duplicate texts share a fold.
create or replace table training_documents as
select
    (row_number() over (order by text_key, doc_id) - 1)::integer as row_no,
    doc_id,
    pmid,
    pmcid,
    doi,
    title,
    year,
    text_key,
    abstract is not null as has_abstract,
    coalesce(journal_id, lower(journal)) as journal_key,
    (dense_rank() over (order by text_key) % getvariable('count_folds'))::tinyint as fold
from documents;
