-- One row per current descriptor of the selected documents, the most frequent first.
select
    descriptor_ui,
    descriptors.name,
    count(*) as count_documents
from headings
semi join selected_documents using (doc_id)
inner join descriptors using (descriptor_ui)
where descriptors.is_current
group by descriptor_ui, descriptors.name
order by count_documents desc, descriptor_ui asc;
