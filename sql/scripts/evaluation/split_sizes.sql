-- One row per split.
select
    split,
    any_value(method) as method,
    count(*) filter (where part = 'train') as train,
    count(*) filter (where part = 'dev') as dev,
    count(*) filter (where part = 'test') as test
from splits
group by split
order by split;
