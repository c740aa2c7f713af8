-- One row per place where a text names a descriptor, in characters.
create or replace table match_places as
select distinct
    descriptor_matches.doc_id,
    descriptor_matches.descriptor_ui,
    descriptor_matches.paragraph_id,
    descriptor_matches.part,
    first_word.start_offset,
    last_word.end_offset,
    paragraphs.text[first_word.start_offset + 1:last_word.end_offset] as words
from descriptor_matches
inner join word_places as first_word using (doc_id, paragraph_id, position)
inner join paragraphs using (doc_id, paragraph_id)
inner join word_places as last_word
    on
        first_word.doc_id = last_word.doc_id
        and first_word.content_no + descriptor_matches.count_words - 1 = last_word.content_no
where descriptor_matches.part != 'body' or not descriptor_matches.is_nested;
