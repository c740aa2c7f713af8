create or replace macro title_of(incoming_sections) as
without_sentinels(
    list_filter(incoming_sections, lambda item: item['part'] = 'title')[1]['paragraphs'][1]
);

comment on macro title_of is -- noqa: PRS
'For loading: the title of a record that is not stored yet.';
