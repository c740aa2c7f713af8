-- Finds the descriptor for each heading that is given by name alone.
create or replace temp table given_names as
select distinct name from record_headings
where descriptor_ui is null;

delete from heading_names;

insert into heading_names by name
with known_names as (
    select
        concept_terms.term as name,
        mesh_descriptors.descriptor_ui,
        -- A retired heading's name often lives on as a term of the heading that replaced it.
        case
            when not mesh_descriptors.is_current then 3
            when concept_terms.is_preferred then 1
            else 2
        end as precedence
    from concept_terms
    inner join mesh_descriptors on concept_terms.concept_id = mesh_descriptors.descriptor_ui
    where concept_terms.source = 'MeSH'
    union all
    select distinct
        name,
        descriptor_ui,
        4 as precedence
    from record_headings
    where descriptor_ui is not null and name is not null
)

select
    given_names.name,
    coalesce(
        arg_min(known_names.descriptor_ui, (known_names.precedence, known_names.descriptor_ui)),
        -- Without MeSH nothing says that a name is wrong, so it serves as its own id.
        case when not exists (from mesh_descriptors) then lower(given_names.name) end
    ) as descriptor_ui
from given_names
left join known_names on rtrim(lower(given_names.name), '.') = rtrim(lower(known_names.name), '.')
group by given_names.name;
