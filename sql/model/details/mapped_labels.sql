-- The labels that a document's named concepts map to. It is both a source and a signal.
create or replace view mapped_labels as
select
    doc_id,
    label_id,
    max(share_right)::float as mapped_share_right,
    bool_or(in_title)::float as mapped_in_title
from concept_labels
where share_right >= 0.1
group by doc_id, label_id;
