-- Runs in the warehouse of the citing articles, given supporting_stems. One row per explained
-- heading: the three passages that have most of its name, half at least, nearest to the marker.
with found_words as (
    select
        doc_id,
        supporting_stems.label_id,
        citing_id,
        marker_no,
        any_value(supporting_stems.share) as share,
        min(citing_words.distance) as distance,
        arg_min(citing_words.term, (citing_words.distance, citing_words.position)) as term
    from citing_words
    inner join supporting_stems using (doc_id, stem_key)
    group by doc_id, supporting_stems.label_id, citing_id, marker_no, stem_key
),

best as (
    select
        doc_id,
        label_id,
        citing_id,
        marker_no,
        list(term order by share desc, term asc) as words,
        row_number() over (
            partition by doc_id, label_id
            order by round(sum(share), 3) desc, max(distance) asc, citing_id asc, marker_no asc
        ) as rank
    from found_words
    group by doc_id, label_id, citing_id, marker_no
    having sum(share) >= 0.5
    qualify rank <= 3
),

passages as (
    select
        best.*,
        documents.pmid,
        documents.doi,
        documents.title,
        documents.year,
        citation_passages.section,
        -- The sentences on both sides are added only if the words stand there.
        case
            when contains(lower(citation_passages.sentence), best.words[1])
                then citation_passages.sentence
            else concat_ws(
                ' ',
                citation_passages.previous_sentence,
                citation_passages.sentence,
                citation_passages.next_sentence
            )
        end as text
    from best
    inner join citation_passages using (citing_id, marker_no)
    inner join documents on best.citing_id = documents.doc_id
    qualify
        row_number() over (partition by best.doc_id, best.label_id, text order by best.rank) = 1
)

select
    doc_id,
    label_id,
    list(
        {
            'pmid': pmid,
            'doi': doi,
            'title': title,
            'year': year,
            'section': section::varchar,
            'text': text,
            'words': words
        }
        order by rank
    ) as citing_passages
from passages
where contains(lower(text), words[1])
group by doc_id, label_id;
