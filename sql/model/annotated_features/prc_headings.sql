create or replace view prc_headings as
select
    doc_id,
    descriptor_ui as feature,
    1 as value
from related_citation_votes
where count_votes >= 4;

comment on view prc_headings is
'PRC''s suggestions: headings of 4 or more of the 10 most related training documents.';
