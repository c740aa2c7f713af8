create or replace view author_names as
select distinct
    doc_id,
    lower(strip_accents(concat_ws(' ', last_name, initials))) as feature,
    1 as value
from authors;

comment on view author_names is 'Authors, by last name and initials.';
