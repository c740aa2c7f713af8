-- Finds the concept for each label that is given by name or by URI.
delete from heading_names;

insert into heading_names by name
with given as (
    select
        open_labels.name,
        open_labels.name_key,
        loads.vocabulary as file_vocabulary,
        bool_or(open_labels.is_uri) as is_uri
    from open_labels
    inner join loads using (load_id)
    group by open_labels.name, open_labels.name_key, loads.vocabulary
),

by_id as (
    select * from label_meanings
    where is_id
    qualify vocabulary = min(vocabulary) over (partition by name)
),

-- An id that a vocabulary lacks is still that vocabulary's, if it starts as its ids do.
namespaces as (
    select
        regexp_extract(concept_id, '^.*[/#:]') as namespace,
        min(vocabulary) as vocabulary
    from loaded_concepts
    where contains(concept_id, ':') and vocabulary != 'own'
    group by namespace
),

placed as (
    select
        given.*,
        coalesce(by_id.concept_id, by_name.concept_id) as concept_id,
        coalesce(
            by_id.vocabulary,
            by_name.vocabulary,
            namespaces.vocabulary,
            if(given.is_uri, 'own', given.file_vocabulary)
        ) as vocabulary
    from given
    left join by_id on given.name = by_id.name
    left join label_meanings as by_name
        on given.name = by_name.name and given.file_vocabulary = by_name.vocabulary
    left join namespaces on regexp_extract(given.name, '^.*[/#:]') = namespaces.namespace
)

select
    name,
    vocabulary,
    file_vocabulary,
    -- Without a vocabulary nothing says that a label is wrong, so it serves as its own id.
    case
        when concept_id is not null then concept_id
        when vocabulary = 'own' and is_uri then name
        when vocabulary = 'own' then min(name) over (partition by vocabulary, name_key)
        when vocabulary = 'MeSH' and not exists (from mesh_descriptors) then lower(name)
    end as descriptor_ui
from placed;

delete from usual_vocabulary;

insert into usual_vocabulary by name
with counted as (
    select
        vocabulary,
        count(*) as count_labels
    from record_labels
    where concept_id is not null
    group by vocabulary
)

select vocabulary from counted
where 'MeSH' not in (select other.vocabulary from counted as other)
order by count_labels desc, vocabulary asc
limit 1;

drop table open_labels;
