-- A descriptor that only records name is a label, so it comes from the training documents alone.
select
    descriptor_ui,
    name,
    descriptor_class,
    is_current
from mesh_descriptors
union all by name
select
    given_headings.descriptor_ui,
    coalesce(min(given_headings.name), given_headings.descriptor_ui) as name,
    true as is_current
from given_headings
semi join selected_documents using (doc_id)
anti join mesh_descriptors using (descriptor_ui)
where given_headings.descriptor_ui is not null
group by given_headings.descriptor_ui;
