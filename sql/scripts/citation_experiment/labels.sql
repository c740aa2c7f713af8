select
    headings.doc_id,
    headings.descriptor_ui,
    descriptors.name
from headings
semi join selected_documents using (doc_id)
inner join descriptors using (descriptor_ui);
