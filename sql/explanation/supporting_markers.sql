-- One row per explained heading and one of the three citation markers whose contexts speak most
-- for it: first those that name it, nearest first, then by what their words add to its SVM's score.
create or replace table supporting_markers as
with phrases as (
    select
        explained.doc_id as cited_id,
        explained.label_id,
        descriptor_phrases.phrase_key,
        list_distinct(descriptor_phrases.stem_keys) as stem_keys
    from explained
    inner join descriptor_phrases using (descriptor_ui)
    where descriptor_phrases.acronym is null
),

phrase_words as (
    select
        citation_contexts.*,
        wanted.* exclude (cited_id, stem_key)
    from (
        select
            * exclude (stem_keys),
            len(stem_keys) as count_stems,
            unnest(stem_keys) as stem_key
        from phrases
    ) as wanted
    inner join citation_contexts using (cited_id, stem_key)
),

runs as (
    select
        *,
        count(distinct stem_key) over run as count_found,
        list(term) over run as words
    from phrase_words
    window run as (
        partition by cited_id, label_id, phrase_key, citing_id, marker_no
        order by position range between current row and count_stems following
    )
),

named as (
    select
        cited_id,
        label_id,
        citing_id,
        marker_no,
        min(distance) as distance,
        arg_min(words, (distance, phrase_key, position)) as words
    from runs
    where count_found = count_stems
    group by cited_id, label_id, citing_id, marker_no
),

weighty_stems as (
    select
        contributions.doc_id as cited_id,
        contributions.label_id,
        vocabulary.feature as stem,
        sum(contributions.weight) as weight
    from contributions
    inner join vocabulary using (column_no)
    inner join families using (family_no)
    where contains(families.name, 'citation') and contributions.weight > 0
    group by contributions.doc_id, contributions.label_id, vocabulary.feature
),

weighed as (
    select
        cited_id,
        weighty_stems.label_id,
        citation_contexts.citing_id,
        citation_contexts.marker_no,
        max(weighty_stems.weight) as weight,
        [arg_max(citation_contexts.term, (weighty_stems.weight, citation_contexts.term))] as words
    from weighty_stems
    inner join citation_contexts using (cited_id, stem)
    group by
        cited_id, weighty_stems.label_id, citation_contexts.citing_id, citation_contexts.marker_no
)

select
    cited_id as doc_id,
    label_id,
    citing_id,
    marker_no,
    coalesce(named.words, weighed.words) as words,
    row_number() over (
        partition by cited_id, label_id
        order by named.distance asc nulls last, weighed.weight desc, citing_id asc, marker_no asc
    ) as rank
from named
full join weighed using (cited_id, label_id, citing_id, marker_no)
qualify rank <= 3;
