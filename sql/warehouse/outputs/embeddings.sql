create or replace temp view embeddings as
with stored as (
    select * from stored_embeddings
    union all by name
    select
        null::varchar as encoder,
        null::varchar as text_md5,
        null::float[] as vector
    where false
)

select distinct on (documents.doc_id, stored.encoder)
    documents.doc_id,
    stored.encoder,
    stored.vector
from documents
inner join stored
    on
        stored.text_md5
        = md5(regexp_replace(concat_ws(' ', documents.title, documents.abstract), '\s+', ' ', 'g'));

comment on view embeddings is
'One row per document and encoder whose vector of the present title and abstract has been computed,
as by `train --embeddings`. Compare two with list_dot_product.';
