create or replace macro part_text(record_sections, part) as
nullif(without_sentinels(array_to_string(
    flatten([item['paragraphs'] for item in record_sections if item['part'] = part]), -- noqa: PRS
    chr(10) || chr(10)
)), '');

comment on macro part_text is -- noqa: PRS
'For loading: the title or the abstract of a record that is not stored yet.';
