-- `vocabulary` after an update, where `vocabulary` itself has counted only the added documents.
-- The earlier features keep their columns. e^(1 - idf) is a feature's share of the documents.
create or replace view extended_vocabulary as
with unseen as (
    select * from vocabulary
    anti join earlier_vocabulary using (family_no, feature)
)

select
    family_no,
    feature,
    earlier.is_lone and added.idf is null as is_lone,
    earlier.column_no,
    coalesce(1 - ln(exp(1 - earlier.idf) + exp(1 - added.idf)), earlier.idf)::float
        as idf
from earlier_vocabulary as earlier
left join vocabulary as added using (family_no, feature)
union all
select
    family_no,
    feature,
    is_lone,
    ((select count(*) from earlier_vocabulary) + row_number() over (order by column_no) - 1)
    ::integer as column_no,
    idf
from unseen;
