-- A descriptor that only records name is a label, so it comes from the training documents alone.
with defined as (
    select
        concept_id as descriptor_ui,
        name,
        descriptor_class,
        is_current,
        vocabulary,
        notation,
        scope_note
    from defined_concepts
    where vocabulary = current_vocabulary()
)

select * from defined
union all by name
select
    given_headings.descriptor_ui,
    best_name(given_headings.descriptor_ui, given_headings.name) as name,
    true as is_current,
    current_vocabulary() as vocabulary
from given_headings
semi join selected_documents using (doc_id)
anti join defined using (descriptor_ui)
where given_headings.descriptor_ui is not null
group by given_headings.descriptor_ui;
