-- The finalists that are likely enough to get a star or a qualifier. Training replaces this.
create or replace table likely_labels as
select
    doc_id,
    label_id,
    score
from scores
where score >= 0.12;
