-- One row per document and stem of its title and abstract.
create or replace table document_stems as
select
    doc_id,
    stem_key,
    any_value(left(stem, 5)) as stem_start,
    count(*)::integer as count_uses,
    bool_or(part = 'title') as in_title,
    -- One bit for each stretch of eight words, so that nearness is a bitwise and.
    bit_or(3::ubigint << (position // 8 % 63)::ubigint) as stretches
from tokens
where part != 'body'
group by doc_id, stem_key;
