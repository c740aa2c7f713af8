-- A review takes the place of a document's labels from its vocabulary.
create or replace temp view given_labels as
select * from ingested_given_labels
anti join latest_reviews using (doc_id, vocabulary)
union all by name
select
    doc_id,
    vocabulary,
    ui as concept_id,
    name,
    coalesce(major, false) as is_major,
    list_transform(
        coalesce(qualifiers, []),
        lambda q: { 'qualifier_ui': nullif(q.ui, q.name), 'name': q.name, 'is_major': false }
    ) as qualifiers
from review_decisions
where kind = 'headings' and is_accepted;
