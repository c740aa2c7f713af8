-- One row per selected document, in an order as good as random, in $1 folds. Duplicate texts share
-- a fold.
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
    (dense_rank() over (order by text_key) % $1)::tinyint as fold
from documents
semi join selected_documents using (doc_id)
order by row_no;
