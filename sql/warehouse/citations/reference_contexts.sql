-- Aljaber et al. (2011), section 3. A window stops at the paragraph's edge.
create or replace view reference_contexts as
with nearby as (
    select
        citation_mentions.cited_id,
        citation_mentions.cited_pmid,
        citation_mentions.cited_pmcid,
        citation_mentions.cited_doi,
        citation_mentions.citing_id,
        citation_mentions.citing_year,
        citation_mentions.marker_no,
        citation_mentions.section,
        record_tokens.word_id,
        record_tokens.word_no - citation_mentions.words_before as step,
        citation_mentions.position + step as position,
        case when step > 0 then step else 1 - step end as distance
    from citation_mentions
    inner join record_tokens using (record_id, paragraph_no)
)

select
    nearby.* exclude (word_id, step),
    words.term,
    words.stem,
    words.stem_key
from nearby
inner join words using (word_id)
cross join current_citation_settings as settings
where settings.window_words = 0 or nearby.distance <= settings.window_words;

comment on view reference_contexts is
'As `citation_contexts`, but for every reference, even to an article that is not in the warehouse.';
