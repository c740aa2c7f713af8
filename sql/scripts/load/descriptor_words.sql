with pieces as (
    select distinct unnest(string_split(name, ' ')) as piece
    from (
        select name from incoming_descriptor
        union all
        select unnest(terms)['term'] from incoming_descriptor
    ) as names
)

select distinct unnest(split_words(piece)) as term from pieces
order by term;
