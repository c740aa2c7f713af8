-- Given with_citations, expansion, relations and is_filtered. Rows have unit length.
select
    doc_id,
    dense_rank() over (order by term) - 1 as column_no,
    (tf_idf / sqrt(sum(tf_idf * tf_idf) over (partition by doc_id)))::float as value
from combined_tf_idf($1, $2, $3::varchar[])
where tf_idf > 0 and (is_kept or not $4);
