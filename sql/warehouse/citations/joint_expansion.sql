create or replace view joint_expansion as
with pairs as materialized (
    select
        document_term as phrase,
        citation_term,
        relation
    from joint_dictionary
),

searched as ( -- noqa: ST03
    select own_tokens.* from own_tokens
)

select
    found.doc_id,
    pairs.phrase as document_term,
    pairs.citation_term as term,
    pairs.relation,
    found.count
from pairs
inner join phrase_counts('pairs', 'searched') as found using (phrase);

comment on view joint_expansion is
'One row per word that `joint_dictionary` adds to a document, cited or not, and reason for it.';
