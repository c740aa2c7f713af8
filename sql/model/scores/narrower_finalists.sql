-- One row per finalist and narrower one that indexers seldom give along with it. They do give a
-- check tag such as Mice along with a strain.
create or replace table narrower_finalists as
select
    broader.doc_id,
    broader.label_id,
    narrower.label_id as narrower_id
from finalists as narrower
inner join label_relatives on narrower.label_id = label_relatives.label_id
inner join finalists as broader
    on narrower.doc_id = broader.doc_id and label_relatives.relative_id = broader.label_id
left join label_pairs
    on
        narrower.fold = label_pairs.fold
        and narrower.label_id = label_pairs.given_id
        and broader.label_id = label_pairs.label_id
where coalesce(label_pairs.share, 0) < 0.4 and coalesce(broader.prior, 0) < 0.05;
