-- Short titles, such as "Gestational diabetes", belong to many articles and identify none.
create or replace macro title_key(title) as
list_transform(
    [replace(regexp_replace(lower(title), '[^\pL\pN ]+', '', 'g'), ' ', '')],
    lambda letters: case when length(letters) >= 35 then text_number(letters) end
)[1];

comment on macro title_key is -- noqa: PRS
'Equal for titles that differ only in case, spaces and punctuation. Null under 35 letters.';
