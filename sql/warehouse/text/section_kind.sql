-- Subsections inherit: the outermost heading decides, failing that the source's own label.
create or replace macro section_kind(part, path, category, patterns, kinds) as
case
    when part != 'body' then part::varchar
    when category = 'abstract' then 'abstract'
    else coalesce(
        kinds[first_match(rtrim(lower(path[1]), '.: '), patterns)],
        kinds[first_match(lower(category), patterns)],
        'other'
    )
end;

comment on macro section_kind is -- noqa: PRS
'The kind of a section, given the lists of `ordered_section_rules`.';
