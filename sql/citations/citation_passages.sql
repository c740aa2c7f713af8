create or replace view citation_passages as
with split as (
    select
        citation_mentions.cited_id,
        citation_mentions.cited_pmid,
        citation_mentions.cited_pmcid,
        citation_mentions.cited_doi,
        citation_mentions.citing_id,
        citation_mentions.citing_year,
        citation_mentions.reference_no,
        citation_mentions.marker_no,
        citation_mentions.section,
        citation_mentions.section_id,
        citation_mentions.paragraph_id,
        citation_mentions.position,
        citation_mentions.place,
        record_paragraphs.marked_text,
        split_sentences(record_paragraphs.marked_text) as sentences
    from citation_mentions
    inner join record_paragraphs using (record_id, paragraph_no)
),

located as (
    select
        *,
        -- Each sentence's number, once for every marker in it.
        flatten(list_transform (
            sentences, -- noqa: PRS
            lambda sentence, number: repeat([number], count_markers(sentence))
        ))[place] as sentence_no
    from split
)

select
    * exclude (place, marked_text, sentences, sentence_no),
    split_part(split_part(marked_text, chr(64977), place), chr(64976), 2) as marker,
    trim(without_sentinels(sentences[nullif(sentence_no - 1, 0)])) as previous_sentence,
    trim(without_sentinels(sentences[sentence_no])) as sentence,
    trim(without_sentinels(sentences[sentence_no + 1])) as next_sentence,
    without_sentinels(marked_text) as paragraph
from located;

comment on view citation_passages is
'One row per citation marker and reference, with the text around it, verbatim.';
comment on column citation_passages.marker is 'As printed, such as 2-4 or Smith et al., 2004.';
comment on column citation_passages.previous_sentence is 'Null at the start of a paragraph.';
comment on column citation_passages.next_sentence is 'Null at the end of a paragraph.';
