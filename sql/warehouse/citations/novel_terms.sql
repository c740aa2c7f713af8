-- Aljaber et al. (2011), section 4.1.
create or replace view novel_terms as
with cited as (
    select
        cited_id as doc_id,
        term,
        count(*) as count
    from citation_contexts
    group by cited_id, term
),

cited_documents as (
    select distinct doc_id from cited
),

own as (
    select distinct
        doc_id,
        own_tokens.term
    from own_tokens
    inner join cited_documents using (doc_id)
)

-- Unlike an anti join, this passes a condition on doc_id to both sides.
select cited.*
from cited
left join own using (doc_id, term)
where own.term is null;

comment on view novel_terms is
'One row per document and word that its citation contexts use and its own text does not.';
