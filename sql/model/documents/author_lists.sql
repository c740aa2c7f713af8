-- One row per document that has authors.
create or replace view author_lists as
select
    doc_id,
    list(
        { 'last_name': last_name, 'fore_name': fore_name, 'initials': initials } order by author_no
    ) as authors
from authors
group by doc_id;
