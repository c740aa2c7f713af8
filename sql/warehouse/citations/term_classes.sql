create or replace view term_classes as
select
    term_counts.term,
    headings.descriptor_ui,
    count(*) as count_documents
from term_counts
inner join headings using (doc_id)
semi join frequent_headings using (descriptor_ui)
group by term_counts.term, headings.descriptor_ui;

comment on view term_classes is
'One row per word and frequent heading: the documents that have both.';
