-- One row per reviewed document and vocabulary: its last review, and whether its text is new.
select
    * exclude (title, abstract),
    doc_id not in (
        select documents.doc_id from documents
        where not documents.is_stub
    ) as is_new
from matched_reviews
qualify
    row_number() over (partition by doc_id, vocabulary order by reviewed_at desc, review_no desc)
    = 1;
