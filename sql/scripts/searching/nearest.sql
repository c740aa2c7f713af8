-- The $3 best documents for each list from $1 to $2, other than the list's own in `given`.
with scored as (
    select
        query_weights.list_no,
        stem_matches.doc_id,
        sum((query_weights.billionths * stem_matches.strength::double)::bigint) / 1e9 as score
    from stem_matches
    inner join query_weights using (stem_no)
    where query_weights.list_no between $1 and $2
    group by query_weights.list_no, stem_matches.doc_id
),

best as (
    select
        list_no,
        max_by({ 'doc_id': doc_id, 'score': score }, (score, doc_id), $3) as nearest
    from scored
    anti join given using (list_no, doc_id)
    group by list_no
)

select
    list_no,
    unnest(nearest, recursive := true)
from best;
