-- What the warehouse has on each of `selected_documents`.
with chosen as (
    select * from documents
    semi join selected_documents using (doc_id)
),

assigned as (
    select
        given_headings.doc_id,
        list({
            'descriptor_ui': descriptor_ui,
            'name': coalesce(defined_concepts.name, given_headings.name, descriptor_ui),
            'is_major': given_headings.is_major,
            'qualifiers': given_headings.qualifiers
        }) as headings
    from given_headings
    semi join selected_documents using (doc_id)
    left join defined_concepts
        on
            given_headings.descriptor_ui = defined_concepts.concept_id
            and defined_concepts.vocabulary = current_vocabulary()
    where descriptor_ui is not null
    group by given_headings.doc_id
)

select
    doc_id,
    coalesce(chosen.pmid::varchar, chosen.own_id, chosen.doi, chosen.pmcid, doc_id::varchar) as id,
    chosen.pmid,
    chosen.doi,
    chosen.title,
    chosen.abstract,
    chosen.year,
    chosen.journal,
    coalesce(assigned.headings, []) as headings
from chosen
left join assigned using (doc_id);
