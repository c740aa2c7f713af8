-- One line per clash in which one of these files has a part, on either side.
with met as (
    select record_documents.doc_id
    from record_documents
    inner join records using (record_id)
    inner join loads using (load_id)
    where loads.path in (select unnest($1::varchar[]))
)

select
    concat(
        path, ': "', left(title, 60), '" has the ', if(kind = 'id', 'id', upper(kind::varchar)),
        ' ', identifier, ' of "', left(holder_title, 60), '"'
    ) as line
from clashes
where doc_id in (from met) or holder_doc_id in (from met)
order by line;
