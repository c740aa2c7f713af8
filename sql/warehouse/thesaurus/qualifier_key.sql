create or replace macro qualifier_key(name) as replace(lower(trim(name, ' .')), '&', 'and');

comment on macro qualifier_key is -- noqa: PRS
'A qualifier''s name, without what sources spell differently.';
