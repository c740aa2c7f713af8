create or replace macro first_match(text, patterns) as
list_position(list_transform(patterns, lambda pattern: text like pattern), true);

comment on macro first_match is -- noqa: PRS
'The place of the first LIKE pattern in a list that a text matches, or null.';
