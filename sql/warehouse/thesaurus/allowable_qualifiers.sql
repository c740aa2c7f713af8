create or replace view allowable_qualifiers as
with latest as (
    select
        descriptor_ui,
        arg_max(qualifiers, (coalesce(edition, 0), load_id)) as qualifiers
    from descriptor_qualifiers
    group by descriptor_ui
)

select
    descriptor_ui,
    unnest(qualifiers, recursive := true)
from latest;

comment on view allowable_qualifiers is
'One row per descriptor and qualifier that MeSH allows with it, by the latest file that says.';
