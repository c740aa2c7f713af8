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
            'name': coalesce(mesh_descriptors.name, given_headings.name, descriptor_ui),
            'is_major': given_headings.is_major,
            'qualifiers': given_headings.qualifiers
        }) as headings
    from given_headings
    semi join selected_documents using (doc_id)
    left join mesh_descriptors using (descriptor_ui)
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
