create or replace view current_citation_settings as
select
    coalesce(getvariable('window_words')::uinteger, window_words)::bigint as window_words,
    coalesce(getvariable('as_of_year')::integer, as_of_year) as as_of_year,
    coalesce(cast_to_type(getvariable('document_text'), document_text), document_text)
        as document_text,
    coalesce(cast_to_type(getvariable('section_weights'), section_weights), section_weights)
        as section_weights,
    coalesce(cast_to_type(getvariable('weighting'), weighting), weighting) as weighting,
    coalesce(cast_to_type(getvariable('combining'), combining), combining) as combining,
    coalesce(getvariable('count_classes')::uinteger, count_classes)::bigint as count_classes
from citation_settings;

comment on view current_citation_settings is
'One row: `citation_settings`, unless `set variable` gave this connection another value.';
