-- For prediction, in place of storing records and merging them: each is a document as it stands.
insert into documents by name
select
    record_id as doc_id,
    pmid,
    pmcid,
    doi,
    own_id,
    year,
    journal,
    journal_id,
    publication_types,
    is_stub,
    record_id as authors_record_id,
    record_id as references_record_id,
    title_of(sections) as title,
    abstract_of(sections) as abstract,
    includes_body(sections) as has_body,
    text_key(title, abstract) as text_key
from incoming_record;
