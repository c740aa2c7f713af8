-- One row per document and label of a paper that it cites.
create or replace table cited_votes as
with cited as (
    select
        doc_id,
        row_no,
        count(*) over (partition by doc_id) as count_cited
    from cited_papers
)

select
    cited.doc_id,
    neighbour_labels.label_id,
    sum(1 / (cited.count_cited + 1))::float as cited_votes
from cited
inner join neighbour_labels using (row_no)
where neighbour_labels.is_assigned
group by cited.doc_id, neighbour_labels.label_id;
