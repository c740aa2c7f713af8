create or replace view matched_descriptors as
select
    doc_id,
    descriptor_ui as feature,
    sum(case when part = 'title' then 2 else 1 end)::float as value
from descriptor_matches
where part != 'body'
group by doc_id, descriptor_ui;

comment on view matched_descriptors is 'MeSH descriptors that title or abstract name.';
