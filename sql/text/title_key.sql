-- Short titles, such as "Gestational diabetes", belong to many articles and identify none.
create or replace macro title_key(title) as
list_transform(
    [trim(regexp_replace(lower(nfc_normalize(title)), '[^\pL\pN]+', ' ', 'g'))],
    lambda plain: case when length(plain) >= 40 then text_number(plain) end
)[1];

comment on macro title_key is -- noqa: PRS
'Equal for titles that differ only in case and punctuation. Null under 40 characters.';
