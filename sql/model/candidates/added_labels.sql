-- The rows of neighbour_labels for the added papers.
create or replace view added_labels as
with carried as (
    select distinct
        row_no,
        unnest(descriptor_uis) as descriptor_ui
    from added_papers
)

select
    carried.row_no,
    labels.label_id,
    true as is_assigned,
    false as is_major,
    false as is_matched
from carried
inner join labels using (descriptor_ui);
