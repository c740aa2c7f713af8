create or replace view mti_headings as
select
    doc_id,
    descriptor_ui as feature,
    1 as value
from mti_suggestions
where rank <= 9;

comment on view mti_headings is 'What NLM''s MTI suggested: check tags and the top nine headings.';
