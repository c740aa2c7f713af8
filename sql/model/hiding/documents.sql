create or replace table documents as
select
    whole_documents.* exclude (abstract, year, journal, journal_id),
    case when not lacks_abstract then abstract end as abstract,
    case when not is_bare then year end as year,
    case when not is_bare then journal end as journal,
    case when not is_bare then journal_id end as journal_id
from whole_documents
inner join hidden_evidence using (doc_id);
