-- Aljaber et al. (2011), section 4.1.
create or replace view novel_terms as
with cited as (
    select
        cited_id as doc_id,
        term,
        count(*) as count
    from citation_contexts
    group by cited_id, term
)

select cited.*
from cited
anti join own_tokens using (doc_id, term);

comment on view novel_terms is
'One row per document and word that its citation contexts use and its own text does not.';
