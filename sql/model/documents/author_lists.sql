-- One row per selected document that has authors.
select
    doc_id,
    list(
        { 'last_name': last_name, 'fore_name': fore_name, 'initials': initials } order by author_no
    ) as authors
from authors
semi join selected_documents using (doc_id)
group by doc_id;
