-- One row per qualifier and publication type that training saw often enough to learn.
create or replace table detail_classes as
with counted as (
    select
        kind,
        code,
        max(ui) as ui,
        arg_max(name, (ui is not null, name)) as name,
        count(distinct text_key) as count_documents
    from training_details
    inner join training_documents using (doc_id)
    where kind in ('qualifiers', 'publication_types') and code is not null
    group by kind, code
    having count_documents >= 5
)

select
    counted.kind,
    (row_number() over (
        partition by counted.kind order by counted.count_documents desc, counted.code asc
    ) - 1)::integer as class_id,
    counted.code,
    counted.ui,
    counted.name,
    labels.label_id
from counted
left join labels on counted.ui = labels.descriptor_ui
qualify class_id < 128;
