create or replace macro paper_identifier(paper) as
case
    when regexp_matches(paper::varchar, '^\s*https?://.*\b10\.\d+(/|%2[fF])')
        then regexp_extract(lower(url_decode(paper::varchar)), '10\.\d+/[^\s?#]+')
    when regexp_matches(paper::varchar, '10\.\d+(\.\d+)*/')
        then regexp_extract(lower(paper::varchar), '10\.\d+(\.\d+)*/\S+')
    when regexp_matches(paper::varchar, 'pmc\d', 'i')
        then regexp_extract(lower(paper::varchar), 'pmc\d+')
    else nullif(regexp_extract(
        lower(paper::varchar),
        '^[\s\pZ]*(?:pmid[:\s\pZ]*|\S*pubmed[^\s?]*/)?0*(-?\d+)(?:[/?#]\S*|\.)?[\s\pZ]*$',
        1
    ), '')
end;

comment on macro paper_identifier is -- noqa: PRS
'A PMID, PMCID, DOI or doc_id, bare and in lower case, from a label such as "PMID: 1" or a web '
'address. Null if it is none of these.';
