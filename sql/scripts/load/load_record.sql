-- Stores every incoming record. find_obsolete_records.sql lists those that lose to another.
insert into records by name
select
    incoming.record_id,
    incoming_files.load_id,
    incoming.source_kind,
    incoming.version,
    incoming.pmid,
    incoming.pmcid,
    incoming.doi,
    incoming.own_id,
    incoming.year,
    incoming.journal,
    incoming.journal_id,
    incoming.indexing_method,
    incoming.publication_types,
    incoming.is_stub,
    case when incoming.is_stub then title_of(incoming.sections) end as stub_title,
    case
        when incoming.source_kind = 'medline'
            then concat('medline:', incoming.pmid, '.', incoming.version)
        when
            incoming.source_kind = 'jats'
            and concat(incoming.pmid, incoming.pmcid, incoming.doi) != ''
            then concat('jats:', incoming.pmid, ':', incoming.pmcid, ':', incoming.doi)
        -- Two files may both call a record "1", so a user's keys hold the file's path.
        else concat('file:', incoming_files.path, ':', coalesce(
            'pmid:' || incoming.pmid,
            'id:' || incoming.own_id,
            incoming.pmcid,
            incoming.doi,
            md5(incoming.sections::varchar)
        ))
    end as source_key,
    coalesce(
        incoming.revised_on::timestamp,
        case when incoming.source_kind = 'other' then incoming_files.modified_at end
    ) as revised_at,
    len(incoming.headings) > 0 as has_headings,
    len(incoming.authors) > 0 as has_authors,
    len(incoming.reference_list) > 0 as has_references
from incoming_record as incoming
inner join incoming_files using (file_no)
order by incoming.record_id;
