-- One row: how many reviews a training learns from, and how many its condition leaves out.
select
    count(*) filter (where doc_id in (from selected_documents)) as count_reviews,
    count(*) - count_reviews as count_reviews_left_out
from latest_reviews
semi join review_decisions
    on
        latest_reviews.review_no = review_decisions.review_no
        and review_decisions.kind = 'headings' and review_decisions.is_accepted
where latest_reviews.vocabulary = current_vocabulary();
