-- One row per selected document and its part. Groups of equal texts are lined up, by date if $1
-- and else at random by the seed $2. The last share $4 of documents is test, the $3 before it dev.
with texts as (
    select
        text_key,
        count(*) as count_documents,
        -- A text is as old as its first copy. Within a year, ids follow the order of arrival.
        min(year) as first_year,
        min(doc_id) as first_id
    from documents
    semi join selected_documents using (doc_id)
    group by text_key
    having not $1 or min(year) is not null
),

placed as (
    select
        text_key,
        (sum(count_documents) over lined_up - count_documents / 2)
        / sum(count_documents) over () as place
    from texts
    window lined_up as (
        order by if($1, first_year, text_number(concat($2, ' ', text_key))), first_id
    )
)

select
    documents.doc_id,
    case
        when placed.place > 1 - $4 then 'test'
        when placed.place > 1 - $4 - $3 then 'dev'
        else 'train'
    end as part
from documents
semi join selected_documents using (doc_id)
inner join placed using (text_key)
order by documents.doc_id;
