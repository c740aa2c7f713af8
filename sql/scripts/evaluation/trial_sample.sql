-- One row: whether a sample of $1 of the selected documents should keep to those with an abstract,
-- as it does if a third have one, and the highest text_key in that sample.
with selected as (
    select
        text_key,
        abstract is not null as has_abstract,
        3 * count(abstract) over () >= count(*) over () as needs_abstract
    from documents
    semi join selected_documents using (doc_id)
)

select
    coalesce(any_value(needs_abstract), false) as needs_abstract,
    list_max(min(text_key, $1)) as last_key
from selected
where has_abstract or not needs_abstract;
