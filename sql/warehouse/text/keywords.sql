create or replace view keywords as
select
    record_documents.doc_id,
    record_keywords.keyword_no,
    record_keywords.keyword
from record_keywords
inner join record_documents using (record_id)
inner join records using (record_id)
qualify
    rank() over (
        partition by record_documents.doc_id
        order by
            list_position(['medline', 'jats'], records.source_kind) asc nulls last,
            records.version desc,
            records.revised_at desc nulls last,
            records.source_key asc,
            records.record_id desc
    ) = 1;

comment on view keywords is 'One row per keyword that the authors gave a document.';
