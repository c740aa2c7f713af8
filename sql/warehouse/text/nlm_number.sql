create or replace macro nlm_number(path) as
nullif(regexp_extract(path, '(\d\dn\d{4})\.xml(\.gz)?$', 1), '');

comment on macro nlm_number is -- noqa: PRS
'The year and number in the name of one of NLM''s files, such as 26n1335. Null for other files.';
