-- One row per word: where it stands in its paragraph, and its number among the words that terms
-- of the thesaurus are matched on.
create or replace table word_places as
select
    doc_id,
    paragraph_id,
    position,
    tokens.part,
    tokens.term,
    tokens.stem,
    tokens.stem_key,
    token_spans.word,
    token_spans.start_offset,
    token_spans.end_offset,
    row_number() over (
        partition by doc_id, is_linking_word(tokens.term) order by position
    ) * (not is_linking_word(tokens.term))::integer as content_no
from tokens
inner join token_spans using (doc_id, paragraph_id, position);
