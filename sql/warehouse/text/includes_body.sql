create or replace macro includes_body(incoming_sections) as
list_contains(list_transform(incoming_sections, lambda item: item['part']), 'body');

comment on macro includes_body is -- noqa: PRS
'For loading: whether a record that is not stored yet has full text.';
