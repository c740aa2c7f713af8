-- Most labels are MeSH ids, which need no lookup.
create or replace view record_labels as
select
    record_id,
    coalesce(vocabulary, 'MeSH') as vocabulary,
    descriptor_ui as concept_id,
    name,
    is_major,
    qualifiers
from record_headings
where vocabulary is not null or not contains(descriptor_ui, ':')
union all
select
    given.record_id,
    coalesce(heading_names.vocabulary, 'MeSH') as vocabulary,
    case
        when heading_names.name is null then given.descriptor_ui
        else heading_names.descriptor_ui
    end as concept_id,
    coalesce(given.name, given.descriptor_ui) as name,
    given.is_major,
    given.qualifiers
from record_headings as given
left join records using (record_id)
left join loads on records.load_id = loads.load_id
left join heading_names
    on
        coalesce(given.descriptor_ui, given.name) = heading_names.name
        and coalesce(loads.vocabulary, 'MeSH') = heading_names.file_vocabulary
where given.vocabulary is null and contains(coalesce(given.descriptor_ui, ':'), ':');

comment on view record_labels is
'One row per label of a record, with its vocabulary. Query `document_labels` instead.';
