-- The labels that a document names.
create or replace view named_labels as
select
    doc_id,
    label_id
from label_matches
union all
select
    doc_id,
    label_id
from loose_matches
where share_present > 0.75
union all
select
    doc_id,
    label_id
from body_matches
where body_paragraphs >= 3;
