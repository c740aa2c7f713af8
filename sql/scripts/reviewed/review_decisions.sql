create or replace temp table review_decisions as
with decisions as (
    select
        review_no,
        doc_id,
        vocabulary,
        unnest(decisions, max_depth := 2)
    from latest_reviews
)

select
    *,
    status = 'accepted' as is_accepted
from decisions;
