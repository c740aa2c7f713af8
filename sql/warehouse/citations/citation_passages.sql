create or replace view citation_passages as
with marked as ( -- noqa: ST03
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
        record_paragraphs.marked_text
    from citation_mentions
    inner join record_paragraphs
        on
            citation_mentions.record_id = record_paragraphs.record_id
            -- Given a single equality, DuckDB reads only the text of the records that it needs.
            and citation_mentions.paragraph_no - record_paragraphs.paragraph_no = 0
)

select * from passages_at('marked');

comment on view citation_passages is
'One row per citation marker and reference, with the text around it, verbatim.';
comment on column citation_passages.marker is 'As printed, such as 2-4 or Smith et al., 2004.';
comment on column citation_passages.previous_sentence is 'Null at the start of a paragraph.';
comment on column citation_passages.next_sentence is 'Null at the end of a paragraph.';
