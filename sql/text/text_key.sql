create or replace macro text_key(title, abstract) as
text_number(lower(concat_ws(' ', title, abstract)));

comment on macro text_key is -- noqa: PRS
'Equal for documents whose title and abstract differ only in case.';
