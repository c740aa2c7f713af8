-- One row per supplementary concept of the MeSH files or of the training records.
create or replace table concepts as
with known as (
    select * from supplementary_concepts
    union all by name
    select
        code as concept_ui,
        max(name) as name
    from training_details
    where kind = 'concepts' and code is not null
    group by code
    having code not in (select supplementary_concepts.concept_ui from supplementary_concepts)
)

select
    (row_number() over (order by concept_ui) - 1)::integer as concept_id,
    concept_ui,
    name,
    array_to_string(list_sort(descriptor_uis), ' ') as mapped_to
from known
order by concept_id;
