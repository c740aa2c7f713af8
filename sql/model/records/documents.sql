-- The files here make a model's inputs from records that are scored but not stored. Each record is
-- a document as it stands.
create or replace table documents as
select
    record_id as doc_id,
    pmid::integer as pmid,
    pmcid,
    doi,
    own_id,
    title_of(sections) as title,
    abstract_of(sections) as abstract,
    year::integer as year,
    journal,
    journal_id,
    includes_body(sections) as has_body,
    text_key(title, abstract) as text_key
from incoming_record;
