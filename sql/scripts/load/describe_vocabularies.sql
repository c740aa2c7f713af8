-- One row per vocabulary other than MeSH that these files define, or whose names they use.
with defined as (
    select distinct
        load_id,
        vocabulary
    from loaded_concepts
)

select distinct coalesce(defined.vocabulary, loads.vocabulary) as name
from loads
left join defined using (load_id)
where loads.path in (select unnest($1::varchar[])) and name != 'MeSH'
order by name;
