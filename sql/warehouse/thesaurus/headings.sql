create or replace view headings as
select
    doc_id,
    descriptor_ui,
    bool_or(is_major) as is_major
from given_headings
where descriptor_ui is not null
group by doc_id, descriptor_ui;

comment on view headings is
'One row per descriptor of the current vocabulary that indexers assigned to a document.';
comment on column headings.is_major is 'The descriptor or one of its qualifiers is a major topic.';
