-- From md5, because DuckDB's hash() may change between releases. 52 bits survive JSON readers.
create or replace macro text_number(text) as (md5_number_lower(text) >> 12)::bigint;

comment on macro text_number is -- noqa: PRS
'A fixed, evenly spread, non-negative number for any text.';
