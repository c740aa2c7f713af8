-- The second ranker's signals of the documents in the fold $1.
select
    second_signals.*,
    labels.descriptor_ui
from second_signals
inner join own_folds using (doc_id)
inner join labels using (label_id)
where own_folds.fold = $1;
