create or replace view frequent_headings as
with ranked as (
    select
        descriptor_ui,
        count(*) as count_documents,
        row_number() over (order by count(*) desc, descriptor_ui asc) as rank
    from headings
    group by descriptor_ui
)

select * from ranked
where rank <= (select settings.count_classes from current_citation_settings as settings);

comment on view frequent_headings is 'One row per class: the most often assigned descriptors.';
