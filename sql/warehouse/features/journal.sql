create or replace view journal as
select
    doc_id,
    coalesce(journal_id, lower(journal)) as feature,
    1::float as value
from documents
where coalesce(journal_id, journal) is not null;

comment on view journal is 'The journal: its NLM id, or its name where the id is unknown.';
