-- One row per document and heading of `given_predictions`, in the warehouse's own ids.
with identities as (
    select distinct
        entry_no,
        pmid,
        doi,
        id,
        id_as_pmid
    from given_predictions
),

own_ids as (
    select
        own_id as id,
        min(doc_id) as doc_id
    from documents
    group by own_id
    having count(*) = 1
),

identified as (
    select
        identities.entry_no,
        case
            when identities.pmid is not null then by_pmid.doc_id
            else coalesce(by_doi.doc_id, own_ids.doc_id, by_id.doc_id)
        end as doc_id
    from identities
    left join documents as by_pmid on identities.pmid = by_pmid.pmid
    left join documents as by_doi on identities.doi = by_doi.doi
    left join own_ids on identities.id = own_ids.id
    -- A document with no PMID has a negative doc_id, which `predict` writes for want of any other.
    left join documents as by_id
        on
            coalesce(identities.id_as_pmid, least(try_cast(identities.id as bigint), 0))
            = by_id.doc_id
),

terms as (
    select
        name,
        descriptor_ui,
        false as is_entry_term
    from descriptors
    union all
    select
        term as name,
        concept_id as descriptor_ui,
        true as is_entry_term
    from concept_terms
    where concept_id in (select descriptors.descriptor_ui from descriptors)
),

-- Some exports end a list of headings with a full stop.
names as (
    select
        rtrim(lower(name), '.') as plain_name,
        arg_min(descriptor_ui, (is_entry_term, descriptor_ui)) as descriptor_ui
    from terms
    where plain_name in (select rtrim(lower(given.name), '.') from given_predictions as given)
    group by plain_name
)

select distinct
    identified.doc_id,
    coalesce(given_predictions.descriptor_ui, names.descriptor_ui, given_predictions.name)
        as descriptor_ui
from given_predictions
inner join identified using (entry_no)
left join names on rtrim(lower(given_predictions.name), '.') = names.plain_name
where identified.doc_id is not null;
