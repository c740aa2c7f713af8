-- Runs in the warehouse of the citing articles. One row per explained heading that has
-- supporting_markers: their sentences, with the neighbouring ones if the words stand there.
with passages as (
    select distinct
        supporting_markers.*,
        documents.pmid,
        documents.doi,
        documents.title,
        documents.year,
        citation_passages.section,
        case
            when contains(lower(citation_passages.sentence), supporting_markers.words[1])
                then citation_passages.sentence
            else concat_ws(
                ' ',
                citation_passages.previous_sentence,
                citation_passages.sentence,
                citation_passages.next_sentence
            )
        end as text
    from supporting_markers
    inner join citation_passages using (citing_id, marker_no)
    inner join documents on supporting_markers.citing_id = documents.doc_id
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
