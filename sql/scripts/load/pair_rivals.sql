-- Lists the rivals that may be different works. Of thousands with one DOI, each is compared with
-- the first few and with its namesake, not with all.
create or replace temp table distinct_rivals as
select
    rivals.record_id,
    rivals.source_key,
    rivals.place,
    record_texts.title
from rivals
inner join record_texts using (record_id)
qualify
    rivals.place = min(rivals.place) over (partition by rivals.source_key, record_texts.wording);

create or replace temp table compared_pairs as
with leaders as (
    select * from distinct_rivals
    where place <= 10
)

select
    distinct_rivals.record_id,
    leaders.record_id as other_id
from distinct_rivals
inner join leaders
    on distinct_rivals.source_key = leaders.source_key and distinct_rivals.place > leaders.place
union distinct
select
    record_id,
    lag(record_id) over (partition by source_key, title order by place) as other_id
from distinct_rivals
qualify other_id is not null;
