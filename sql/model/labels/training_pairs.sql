-- One row per training document and label that it carries or names.
create or replace table training_pairs as
select
    row_no,
    label_id,
    training_labels.row_no is not null as is_assigned,
    training_matches.row_no is not null as is_matched,
    coalesce(training_labels.is_major, false) as is_major,
    coalesce(training_matches.is_strong, false) as is_strong
from training_labels
full join training_matches using (row_no, label_id);
