-- One row per sentence of an abstract and clue to its role: a word, or where it stands. Paragraph
-- breaks are no clue, since only structured abstracts have them.
create or replace view sentence_clues as
select distinct
    doc_id,
    paragraph_id,
    sentence_no,
    term as clue
from sentence_words
where part = 'abstract'
union all
select
    doc_id,
    paragraph_id,
    sentence_no,
    unnest([
        '# any',
        '# tenth ' || (10 * (place - 1) // count_sentences),
        '# from start ' || least(place, 5),
        '# from end ' || least(count_sentences - place, 4)
    ]) as clue
from abstract_sentences;
