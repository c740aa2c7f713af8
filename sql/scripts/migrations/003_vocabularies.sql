alter table loads add column if not exists vocabulary varchar default 'MeSH';
alter table record_headings add column if not exists vocabulary varchar;
alter table heading_names add column if not exists vocabulary varchar default 'MeSH';
alter table heading_names add column if not exists file_vocabulary varchar default 'MeSH';

-- An ontology that was loaded for its synonyms can now label documents too.
insert into loaded_concepts by name
select
    source as vocabulary,
    concept_id,
    min(term) as name,
    true as is_current,
    load_id
from concept_terms
where is_preferred and source not in ('MeSH', 'MeSH supplementary', 'UMLS')
group by source, concept_id, load_id;

-- The record that supplies the headings comes first. It outranks any later one of its kind.
insert into labelled_records by name
select
    documents.doc_id,
    records.record_id,
    row_number() over (
        partition by documents.doc_id
        order by
            records.record_id != documents.headings_record_id,
            records.revised_at desc nulls last,
            records.source_key asc,
            records.record_id desc
    ) as precedence
from documents
inner join record_documents using (doc_id)
inner join records using (record_id)
where
    records.record_id = documents.headings_record_id
    or (records.has_headings and records.source_kind = 'other')
qualify count(*) over (partition by documents.doc_id) > 1;
