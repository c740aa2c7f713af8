create or replace macro abstract_of(incoming_sections) as
nullif(without_sentinels(array_to_string(
    flatten([s['paragraphs'] for s in incoming_sections if s['part'] = 'abstract']), -- noqa: PRS
    chr(10) || chr(10)
)), '');

comment on macro abstract_of is -- noqa: PRS
'For loading: the abstract of a record that is not stored yet.';
