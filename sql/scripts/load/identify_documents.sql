-- Gives each record its document, and lists the documents that changed in touched_documents.
-- An identifier that leads to two PMIDs leads nowhere, so different PMIDs never merge.
create or replace temp table moved_records as
with unnumbered as (
    select
        record_id,
        pmcid,
        doi,
        coalesce(clash_key, source_key) as source_key
    from identified_records
    where pmid is null
),

related as (
    select
        records.pmid,
        records.pmcid,
        records.doi
    from identified_records as records
    semi join unnumbered using (pmcid)
    union all
    select
        records.pmid,
        records.pmcid,
        records.doi
    from identified_records as records
    semi join unnumbered using (doi)
),

by_pmcid as (
    select
        pmcid,
        case when count(distinct pmid) = 1 then min(pmid) end as pmid,
        case when count(distinct doi) = 1 then min(doi) end as doi
    from related
    group by pmcid
),

by_doi as (
    select
        doi,
        case when count(distinct pmid) = 1 then min(pmid) end as pmid,
        case when count(distinct pmcid) = 1 then min(pmcid) end as pmcid
    from related
    group by doi
),

-- A record with both a PMCID and a DOI bridges those that have only one of them.
completed as (
    select
        unnumbered.record_id,
        unnumbered.source_key,
        coalesce(unnumbered.pmcid, by_doi.pmcid) as pmcid,
        coalesce(unnumbered.doi, by_pmcid.doi) as doi
    from unnumbered
    left join by_pmcid on unnumbered.pmcid = by_pmcid.pmcid
    left join by_doi on unnumbered.doi = by_doi.doi
),

identified as (
    select
        completed.record_id,
        coalesce(
            by_pmcid.pmid,
            by_doi.pmid,
            -1 - text_number(coalesce(completed.pmcid, completed.doi, completed.source_key))
        ) as doc_id
    from completed
    left join by_pmcid on completed.pmcid = by_pmcid.pmcid
    left join by_doi on completed.doi = by_doi.doi
    union all
    select
        record_id,
        pmid as doc_id
    from identified_records
    where
        pmid is not null
        and (
            record_id >= getvariable('first_record_id')
            or record_id in (select claims.record_id from claims)
        )
)

select
    identified.record_id,
    identified.doc_id
from identified
anti join record_documents using (record_id, doc_id);

create or replace temp table touched_documents as
select doc_id from moved_records
union distinct
select doc_id from record_documents
where
    record_id in (
        select moved_records.record_id from moved_records
        union all
        select claims.record_id from claims -- It may have lost or regained an identifier.
        union all
        from removed_records
    );

delete from record_documents
where
    record_id in (
        select moved_records.record_id from moved_records
        union all
        from removed_records
    );

insert into record_documents by name
from moved_records;

create or replace temp table former_identities as
select
    doc_id,
    pmid,
    pmcid,
    doi,
    title_key
from documents
semi join touched_documents using (doc_id);

delete from documents
where doc_id in (from touched_documents);

delete from labelled_records
where doc_id in (from touched_documents);

delete from document_sections
where doc_id in (from touched_documents);

delete from document_paragraphs
where doc_id in (from touched_documents);
