-- One row per document and publication type that its words suggest: the input of the types' ranker.
create or replace view type_signals as
with votes as (
    select
        neighbour_weights.doc_id,
        neighbour_types.class_id,
        sum(neighbour_weights.weight) as votes,
        count(*) as count_similar
    from neighbour_weights
    inner join neighbour_types using (row_no)
    group by neighbour_weights.doc_id, neighbour_types.class_id
),

-- An abstract of original work says what was done, with numbers. A review says what is known.
styles as (
    select
        doc_id,
        avg((stem in ('was', 'were'))::integer) as share_past,
        avg((stem in ('is', 'are', 'has', 'have', 'may', 'can'))::integer) as share_present,
        avg((stem < 'a')::integer) as share_numbers,
        count_if(stem like 'random%')::float as count_random
    from tokens
    where part != 'body'
    group by doc_id
),

named as (
    select
        label_matches.doc_id,
        detail_classes.class_id,
        label_matches.title_matches,
        label_matches.abstract_matches
    from label_matches
    inner join detail_classes using (label_id)
    where detail_classes.kind = 'publication_types'
)

select
    type_margins.*,
    votes.votes,
    votes.count_similar,
    named.title_matches,
    named.abstract_matches,
    styles.* exclude (doc_id),
    scored_documents.count_abstract_words,
    neighbourhoods.top_similarity,
    coalesce(scored_documents.year, neighbourhoods.expected_year) as year,
    type_margins.margin - max(type_margins.margin) over (partition by doc_id) as margin_lead
from type_margins
inner join scored_documents using (doc_id)
left join neighbourhoods using (doc_id)
left join styles using (doc_id)
left join votes using (doc_id, class_id)
left join named using (doc_id, class_id);
