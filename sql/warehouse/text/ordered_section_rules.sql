create or replace view ordered_section_rules as
select
    list(lower(pattern) order by priority, is_built_in, pattern, kind) as patterns,
    list(kind::varchar order by priority, is_built_in, pattern, kind) as kinds
from section_rules;

comment on view ordered_section_rules is 'One row: `section_rules` as lists, for `section_kind`.';
