-- One row per qualifier that the warehouse knows of, for when no file says which a heading takes.
select
    qualifier_ui as ui,
    name
from qualifiers
union distinct
select
    qualifier_ui as ui,
    name
from heading_qualifiers
where qualifier_ui is not null;
