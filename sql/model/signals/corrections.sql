-- One row per finalist: by how much the first ranker misjudged its label in training.
create or replace view corrections as
select
    doc_id,
    label_id,
    label_corrections.correction
from finalists
inner join label_corrections using (fold, label_id);
