-- One row per document: what its similar training documents are like.
create or replace table neighbourhoods as
with sizes as (
    select
        row_no,
        count(*) as count_labels
    from neighbour_labels
    where is_assigned
    group by row_no
)

select
    neighbour_weights.doc_id,
    max(neighbour_weights.similarity) as top_similarity,
    avg(neighbour_weights.similarity)::float as mean_similarity,
    sum(neighbour_weights.weight * sizes.count_labels)::float as expected_labels,
    weighted_avg(training_documents.year, neighbour_weights.weight)::float as expected_year
from neighbour_weights
inner join training_documents using (row_no)
inner join sizes using (row_no)
group by neighbour_weights.doc_id;
