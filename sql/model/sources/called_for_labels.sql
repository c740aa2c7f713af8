-- The sex and the age groups that a document states.
create or replace view called_for_labels as
select
    doc_id,
    label_id
from stated_labels
where applies;
