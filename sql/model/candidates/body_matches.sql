-- One row per document and label that its body names.
create or replace table body_matches as
select
    descriptor_matches.doc_id,
    labels.label_id,
    count(*)::float as body_matches,
    count(distinct descriptor_matches.paragraph_id)::float as body_paragraphs
from descriptor_matches
inner join labels using (descriptor_ui)
where descriptor_matches.part = 'body' and not descriptor_matches.is_nested
group by descriptor_matches.doc_id, labels.label_id;
