create or replace temp view reviews as
with given as (
    select
        *,
        text_key(title, abstract) as text_key,
        title_key(title) as title_key
    from stored_reviews
),

-- The surest link comes first.
links as (
    select given.review_no, documents.doc_id, 1 as link_no -- noqa: LT09
    from given inner join documents using (pmid)
    union all
    select given.review_no, documents.doc_id, 2 as link_no -- noqa: LT09
    from given inner join documents using (pmcid)
    union all
    select given.review_no, documents.doc_id, 3 as link_no -- noqa: LT09
    from given inner join documents using (doi)
    union all
    select given.review_no, documents.doc_id, 4 as link_no -- noqa: LT09
    from given inner join documents using (text_key)
    -- Unrelated notes can share a short title.
    where
        given.abstract is not null or given.title_key is not null or given.own_id = documents.own_id
    union all
    select given.review_no, documents.doc_id, 5 as link_no -- noqa: LT09
    from given inner join documents using (title_key)
    union all
    select given.review_no, documents.doc_id, 6 as link_no -- noqa: LT09
    from given inner join documents on left(given.abstract, 200) = left(documents.abstract, 200)
    where given.title is null
),

-- A shared identifier or title does not prove that two records are one work.
alike as (
    select links.* from links
    inner join given using (review_no)
    inner join documents using (doc_id)
    where
        (
            links.link_no = 1
            or coalesce(given.pmid = documents.pmid, given.doi = documents.doi, true)
        )
        and coalesce(
            case
                when links.link_no <= 3 then word_overlap(
                    list_distinct(split_words(given.title)),
                    list_distinct(split_words(documents.title))
                )
            end,
            word_overlap(
                list_distinct(split_words(concat_ws(' ', given.title, given.abstract))),
                list_distinct(split_words(concat_ws(' ', documents.title, documents.abstract)))
            ),
            1
        ) >= 0.5
),

matched as (
    select
        review_no,
        arg_min(doc_id, (link_no, doc_id)) as doc_id
    from alike
    group by review_no
)

select
    given.review_no,
    given.batch_id,
    given.batch,
    given.position,
    given.source,
    given.model,
    given.vocabulary,
    given.reviewed_at::timestamp as reviewed_at,
    coalesce(matched.doc_id, -1 - text_number(concat('review:', given.text_key, ' ', coalesce(
        given.pmid::varchar,
        given.pmcid,
        given.doi,
        case when given.abstract is null then given.own_id end
    )))) as doc_id,
    given.own_id,
    given.pmid,
    given.pmcid,
    given.doi,
    given.title,
    given.abstract,
    from_json(given.decisions, '[{
        "kind": "varchar", "ui": "varchar", "name": "varchar", "status": "varchar",
        "score": "double", "major": "boolean", "qualifiers": [{"ui": "varchar", "name": "varchar"}]
    }]') as decisions
from given
left join matched using (review_no);

comment on view reviews is
'One row per record that a person marked as done, or that was given to `learn`.';
comment on column reviews.source is 'review or learn.';
comment on column reviews.model is 'The folder of the model that was corrected.';
comment on column reviews.reviewed_at is 'In UTC.';
comment on column reviews.doc_id is
'That of the same work in `documents`, or else a negative one, which it has in training.';
comment on column reviews.decisions is
'Each heading that was accepted or rejected. One that the person added has no score.';
