-- One row per fold and fold that it may learn from. Every statistic below is counted once for each
-- fold, without that fold, so that it looks in training as it will for a new document. New
-- documents have the fold number past the last, which sees them all; a model keeps only that one.
create or replace table visible_folds as
select
    seeing.fold::tinyint as fold,
    seen.fold::tinyint as seen_fold
from range(getvariable('count_folds') + 1) as seeing (fold)
inner join range(getvariable('count_folds')) as seen (fold) on seeing.fold != seen.fold;
