create or replace view identified_records as
with lost as (
    select
        record_id,
        bool_or(kind = 'pmid') as is_pmid_lost,
        bool_or(kind = 'pmcid') as is_pmcid_lost,
        bool_or(kind = 'doi') as is_doi_lost,
        arg_min(concat(identifier, ' ', work_key), kind) as clash_key
    from record_clashes
    group by record_id
)

select
    records.* exclude (pmid, pmcid, doi),
    lost.clash_key,
    case when lost.is_pmid_lost is not true then records.pmid end as pmid,
    case when lost.is_pmcid_lost is not true then records.pmcid end as pmcid,
    case when lost.is_doi_lost is not true then records.doi end as doi
from records
left join lost using (record_id);

comment on view identified_records is
'One row per record, without the identifiers that it lost in a clash. Documents are made of these.';
comment on column identified_records.clash_key is 'What it is known by if it has none left.';
