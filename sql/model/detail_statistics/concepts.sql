-- One row per supplementary concept of the MeSH files or of the training records. One that is
-- known from a single fold must not be suggested there, since a new document brings no names.
create or replace table concepts as
with known as (
    select * from supplementary_concepts
    union all by name
    select
        code as concept_ui,
        max(name) as name,
        case when min(fold) = max(fold) then min(fold) end as only_fold
    from training_details
    inner join training_documents using (doc_id)
    where kind = 'concepts' and code is not null
    group by code
    having code not in (select supplementary_concepts.concept_ui from supplementary_concepts)
)

select
    (row_number() over (order by concept_ui) - 1)::integer as concept_id,
    concept_ui,
    name,
    only_fold,
    array_to_string(list_sort(descriptor_uis), ' ') as mapped_to
from known
order by concept_id;
