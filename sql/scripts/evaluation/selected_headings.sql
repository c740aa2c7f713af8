-- The gold headings of the selected documents. A name that matches no descriptor stands for
-- itself, so that it counts as a miss.
select
    doc_id,
    coalesce(descriptor_ui, name) as descriptor_ui,
    bool_or(is_major) as is_major
from given_headings
semi join selected_documents using (doc_id)
group by doc_id, coalesce(descriptor_ui, name);
