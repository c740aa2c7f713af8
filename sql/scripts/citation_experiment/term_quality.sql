-- Table 4 and Figures 3 and 4. A rare word has a low entropy by chance, so it is left out.
with frequent as (
    select
        term,
        count(*) as count_documents
    from term_counts
    where doc_id in (select headings.doc_id from headings)
    group by term
    having count(*) >= greatest(3, 0.01 * (select count(distinct headings.doc_id) from headings))
),

classes as (
    select
        term_classes.term,
        list(
            class_names.name || ' (' || term_classes.count_documents || ')'
            order by term_classes.count_documents desc, class_names.name asc
        ) as listed
    from term_classes
    semi join frequent using (term)
    inner join class_names using (descriptor_ui)
    group by term_classes.term
)

select
    frequent.term,
    term_entropy.entropy,
    term_entropy.count_classes,
    frequent.count_documents,
    array_to_string(classes.listed[:3], '; ') as top_classes,
    citation_term_statistics.mean_section_weight,
    citation_term_statistics.mean_distance
from frequent
anti join stop_words using (term)
inner join term_entropy using (term)
inner join classes using (term)
left join citation_term_statistics using (term)
order by round(term_entropy.entropy, 9) asc, frequent.count_documents desc, frequent.term asc;
