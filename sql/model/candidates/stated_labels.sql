-- One row per document and label that its text plainly calls for or rules out.
create or replace table stated_labels as
select
    stated_check_tags.doc_id,
    labels.label_id,
    stated_check_tags.applies,
    stated_check_tags.statement
from stated_check_tags
inner join labels using (descriptor_ui);
