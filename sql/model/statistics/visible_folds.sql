-- One row per fold and fold that it may learn from. Every statistic below is counted once for each
-- fold, without that fold, so that it looks in training as it will for a new document. New
-- documents have the fold number past the last, which sees them all; a model keeps only that one.
create or replace table visible_folds as
with folds as (
    select
        unnest(range(count_folds + 1))::tinyint as fold,
        count_folds
    from model_settings
)

select
    seeing.fold,
    seen.fold as seen_fold
from folds as seeing
inner join folds as seen on seeing.fold != seen.fold and seen.fold < seen.count_folds;
