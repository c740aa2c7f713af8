-- One row per explained heading that cited papers voted for: how many, and the first three in the
-- reference list.
create or replace table cited_evidence as
select
    cited.doc_id,
    explained.label_id,
    count(*)::integer as count_cited_carrying,
    min_by(
        { 'pmid': cited.pmid, 'doi': cited.doi, 'title': cited.title, 'year': cited.year },
        (cited.reference_no, cited.row_no), 3
    ) as cited_papers
from cited_papers as cited
inner join neighbour_labels using (row_no)
inner join explained using (doc_id, label_id)
where neighbour_labels.is_assigned
group by cited.doc_id, explained.label_id;
