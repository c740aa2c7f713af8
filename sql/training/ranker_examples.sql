-- The signals $1 of at most $3 documents outside the fold $2, and whether each row is right.
with chosen as (
    select
        doc_id,
        row_no
    from training_documents
    where fold != $2
    order by text_key, doc_id
    limit $3
)

select
    signals.*,
    training_labels.row_no is not null as is_right
from query_table($1) as signals
inner join chosen using (doc_id)
left join training_labels using (row_no, label_id)
order by signals.doc_id, signals.label_id;
