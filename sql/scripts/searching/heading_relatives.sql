-- One row per heading of `wanted`: the headings that PubMed finds under it, and how many
-- indexed documents other than `selected_documents` it finds.
with below as (
    select
        ancestor_ui as ui,
        descriptor_ui
    from heading_ancestors
    where ancestor_ui in (select wanted.ui from wanted)
    union distinct
    select
        ui,
        ui as descriptor_ui
    from wanted
),

others as (
    select
        doc_id,
        descriptor_ui
    from given_headings
    anti join selected_documents using (doc_id)
    where descriptor_ui is not null
),

counted as (
    select
        below.ui,
        count(distinct others.doc_id) as count_others
    from below
    inner join others using (descriptor_ui)
    group by below.ui
)

select
    ui,
    list(below.descriptor_ui) as exploded,
    coalesce(any_value(counted.count_others), 0) as count_others,
    (select count(distinct others.doc_id) from others) as count_all_others
from below
left join counted using (ui)
group by ui;
