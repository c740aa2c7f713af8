create or replace view given_labels as
select
    documents.doc_id,
    record_labels.* exclude (record_id)
from documents
inner join record_labels on documents.headings_record_id = record_labels.record_id
union all
select
    labelled_records.doc_id,
    record_labels.* exclude (record_id)
from labelled_records
inner join record_labels using (record_id)
qualify
    labelled_records.precedence > 1
    and labelled_records.precedence = min(labelled_records.precedence)
        over (partition by labelled_records.doc_id, record_labels.vocabulary);

comment on view given_labels is
'One row per label from any vocabulary as the source wrote it, with a null id if unresolved.';
