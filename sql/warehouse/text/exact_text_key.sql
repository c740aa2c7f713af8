create or replace macro exact_text_key(title, abstract) as
text_number(lower(concat_ws(' ', title, abstract)));

comment on macro exact_text_key is -- noqa: PRS
'Equal only for texts that differ in case at most. Models of format 1 hold it as text_key.';
