create or replace view statistics_state as
with present as (
    select
        md5([
            (select max(loads.load_id) from loads)::varchar,
            (select count(*) from records)::varchar,
            (select list(warehouse_info.value order by warehouse_info.key) from warehouse_info)
            ::varchar,
            (select list(section_rules order by section_rules) from section_rules)::varchar,
            window_words::varchar,
            as_of_year::varchar,
            document_text::varchar
        ]::varchar) as sources
    from current_citation_settings
)

select
    sources,
    stored_statistics.sources is not null as is_current
from present
left join stored_statistics using (sources);

comment on view statistics_state is
'One row: whether the stored statistics fit the records, settings and section rules of now.';
