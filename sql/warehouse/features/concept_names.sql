create or replace view concept_names as
select
    concept_ids.doc_id,
    concept_ids.part,
    -- Without the qualifier in brackets, homonyms are one feature, as in Jimeno Yepes et al. 2015.
    lower(regexp_replace(descriptors.name, ' \([A-Z][a-z]+\)$', '')) as feature,
    concept_ids.value
from concept_ids
inner join descriptors on concept_ids.feature = descriptors.descriptor_ui;

comment on view concept_names is 'The same concepts by name, so that homonyms merge.';
