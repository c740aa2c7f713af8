-- One row per explained heading: the five terms that added most to its SVM's score. Features made
-- of the same words, such as a stem and a title stem, count as one term.
-- Reads contributions (doc_id, label_id, column_no, weight).
create or replace table term_evidence as
with located as (
    select
        doc_id,
        family,
        feature,
        arg_min(words, (paragraph_id, start_offset)) as words,
        list({ 'paragraph': paragraph_id, 'start': start_offset, 'end': end_offset }) as places
    from feature_places
    group by doc_id, family, feature
),

worded as (
    select
        contributions.doc_id,
        contributions.label_id,
        contributions.weight,
        families.name as family,
        located.places,
        coalesce(
            located.words,
            replace(families.name, '_', ' ') || ': ' || coalesce(
                case when families.name = 'journal' then documents.journal end,
                labels.name,
                vocabulary.feature
            )
        ) as words
    from contributions
    inner join vocabulary using (column_no)
    inner join families using (family_no)
    inner join documents using (doc_id)
    left join labels on vocabulary.feature = labels.descriptor_ui
    left join located
        on
            contributions.doc_id = located.doc_id
            and split_part(families.name, ':', 1) = located.family
            and vocabulary.feature = located.feature
),

terms as (
    select
        doc_id,
        label_id,
        min(words) as words,
        round(sum(weight), 3) as total,
        list_sort(list(distinct family)) as families,
        list_sort(list_distinct(flatten(list(coalesce(places, []))))) as places
    from worded
    group by doc_id, label_id, lower(words)
    having total > 0
    qualify
        row_number() over (partition by doc_id, label_id order by total desc, min(words) asc) <= 5
)

select
    doc_id,
    label_id,
    list(
        { 'text': words, 'weight': total, 'families': families, 'places': places }
        order by total desc, words asc
    ) as terms
from terms
group by doc_id, label_id;
