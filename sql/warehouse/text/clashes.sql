create or replace view clashes as
select
    record_clashes.kind,
    case record_clashes.kind when 'id' then records.own_id else record_clashes.identifier end
        as identifier,
    loads.path,
    documents.doc_id,
    documents.title,
    holders.doc_id as holder_doc_id,
    holders.title as holder_title
from record_clashes
inner join records on record_clashes.record_id = records.record_id
inner join loads on records.load_id = loads.load_id
inner join record_documents as own on record_clashes.record_id = own.record_id
inner join documents on own.doc_id = documents.doc_id
inner join record_documents as held on record_clashes.holder_id = held.record_id
inner join documents as holders on held.doc_id = holders.doc_id
where documents.doc_id != holders.doc_id;

comment on view clashes is
'One row per record and identifier that it shares with a plainly different work. Both are kept.';
comment on column clashes.kind is 'pmid, pmcid, doi, or id for one of your own.';
comment on column clashes.holder_doc_id is 'The document that keeps the identifier.';
