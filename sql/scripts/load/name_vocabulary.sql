-- One row: the name for the vocabulary in the load $1. It is that of an earlier vocabulary with
-- mostly the same concepts. Otherwise it is the file's, with a number if another has that.
with arrived as (
    select * from loaded_concepts
    where load_id = $1
),

earlier as (
    select
        loaded_concepts.vocabulary,
        count(*) as count_concepts,
        count_if(loaded_concepts.concept_id in (select arrived.concept_id from arrived))
            as count_shared,
        bool_or(loads.path = (
            select own.path from loads as own
            where own.load_id = $1
        )) as has_same_path
    from loaded_concepts
    inner join loads using (load_id)
    where loaded_concepts.load_id < $1
    group by loaded_concepts.vocabulary
),

wanted as (
    select
        min(arrived.vocabulary) as vocabulary,
        count(*) as count_concepts,
        -- An ontology states its name, and may come in several files.
        bool_or(loads.format = 'OBO') as is_stated
    from arrived
    inner join loads using (load_id)
),

free_names as (
    select
        numbers.number,
        wanted.vocabulary || if(numbers.number = 1, '', '-' || numbers.number) as name
    from wanted
    cross join range(1, 1000) as numbers (number)
    where
        lower(name) not in ('mesh', 'umls', 'own')
        and lower(name) not in (select lower(earlier.vocabulary) from earlier)
)

select
    coalesce(
        if(wanted.is_stated, wanted.vocabulary, null),
        (
            select arg_max(earlier.vocabulary, earlier.count_shared) from earlier
            where
                earlier.has_same_path
                or 2 * earlier.count_shared > least(earlier.count_concepts, wanted.count_concepts)
        ),
        (select arg_min(free_names.name, free_names.number) from free_names)
    ) as name
from wanted;
