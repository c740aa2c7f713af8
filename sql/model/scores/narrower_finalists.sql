-- One row per finalist and narrower one. Check tags are left out, as indexers give Mice along with
-- a strain.
create or replace table narrower_finalists as
select
    broader.doc_id,
    broader.label_id,
    narrower.label_id as narrower_id
from finalists as narrower
inner join label_relatives on narrower.label_id = label_relatives.label_id
inner join finalists as broader
    on narrower.doc_id = broader.doc_id and label_relatives.relative_id = broader.label_id
where coalesce(broader.prior, 0) < 0.05;
