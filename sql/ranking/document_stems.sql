-- One row per document and stem of its title and abstract.
create or replace table document_stems as
select
    doc_id,
    stem_key,
    count(*)::integer as count_uses,
    bool_or(part = 'title') as in_title,
    -- One bit for each stretch of eight words, so that nearness is a bitwise and.
    bit_or(3::ubigint << (position // 8 % 63)::ubigint) as stretches
from tokens
where part != 'body'
group by doc_id, stem_key;
