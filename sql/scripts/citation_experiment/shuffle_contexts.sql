-- The random control: each document's contexts go, all together, to another document.
create or replace table citation_contexts as
with cited as (
    select distinct cited_id from citation_contexts
),

moves as (
    select
        cited_id,
        coalesce(lead(cited_id) over at_random, first(cited_id) over at_random) as new_id
    from cited
    window at_random as (order by md5(cited_id::varchar))
)

select
    citation_contexts.* exclude (cited_id, cited_pmid),
    moves.new_id as cited_id
from citation_contexts
inner join moves using (cited_id);
