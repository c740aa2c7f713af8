-- One row per vocabulary that the selected documents are labelled from, the most used first.
select
    vocabulary,
    count(distinct doc_id) as count_documents
from given_labels
semi join selected_documents using (doc_id)
where concept_id is not null
group by vocabulary
order by count_documents desc, vocabulary asc;
