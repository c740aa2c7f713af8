-- One row per descriptor and qualifier that MeSH allows with it.
select
    descriptor_ui,
    qualifier_key(qualifiers.name) as code
from allowable_qualifiers
inner join qualifiers using (qualifier_ui);
