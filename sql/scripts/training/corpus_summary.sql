-- One row: what the selected documents are, for a model's card.
select
    count(*) as count_documents,
    count(distinct text_key) as count_distinct_texts,
    count(abstract) as count_abstracts,
    min(year) as first_year,
    quantile_disc(year, 0.5) as median_year,
    max(year) as last_year,
    bit_xor(exact_text_key(title, abstract)) as text_fingerprint,
    (
        select count(distinct headings.descriptor_ui) from headings
        semi join selected_documents using (doc_id)
    ) as count_descriptors,
    current_vocabulary() as vocabulary,
    (
        select max(mesh_descriptors.edition) from mesh_descriptors
        where current_vocabulary() = 'MeSH'
    ) as mesh_edition
from documents
semi join selected_documents using (doc_id);
