create or replace view concept_ids as
select
    doc_id,
    part,
    descriptor_ui as feature,
    1 as value
from concept_mentions
where part != 'body';

comment on view concept_ids is 'MeSH descriptors that the text names, by id. One row a mention.';
