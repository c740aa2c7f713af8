create or replace temp view documents as
with added as (
    select
        staged.* exclude (doc_id, pmid, pmcid, doi, own_id) replace (
            -staged.headings_record_id as headings_record_id,
            -staged.authors_record_id as authors_record_id,
            -staged.references_record_id as references_record_id
        ),
        added_documents.* exclude (staged_id)
    from staged_documents as staged
    inner join added_documents on staged.doc_id = added_documents.staged_id
),

together as (
    -- A document that was loaded without its text gives way.
    select * from ingested_documents
    anti join added_documents using (doc_id)
    union all by name
    select * from added
),

types as (
    select
        doc_id,
        list(name) as decided,
        list(name order by name) filter (where is_accepted) as accepted
    from review_decisions
    where kind = 'publication_types'
    group by doc_id
)

select
    together.* replace (
        case
            when types.doc_id is null then together.publication_types
            else list_concat(
                list_filter(
                    together.publication_types, lambda t: not list_contains(types.decided, t)
                ),
                types.accepted
            )
        end as publication_types
    )
from together
left join types using (doc_id);
