create or replace view publication_types as
select
    doc_id,
    unnest(publication_types) as publication_type
from documents;

comment on view publication_types is 'One row per document and publication type.';
