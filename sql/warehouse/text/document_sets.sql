-- A document without a PMID gets a new doc_id when it gains one, so it is also found by its names.
create or replace view document_sets as
select
    set_members.name,
    documents.doc_id
from set_members
inner join documents on coalesce(set_members.pmid, set_members.doc_id) = documents.doc_id
union distinct
select
    set_members.name,
    documents.doc_id
from set_members
inner join documents on set_members.pmcid = documents.pmcid
where set_members.pmid is null
union distinct
select
    set_members.name,
    documents.doc_id
from set_members
inner join documents on set_members.doi = documents.doi
where set_members.pmid is null;

comment on view document_sets is 'One row per named set and document in it.';
