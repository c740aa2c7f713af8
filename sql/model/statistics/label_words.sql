-- One row per label and word of its name, with the word's share of the name's idf, and whether
-- the name writes it in capitals.
create or replace table label_words as
with listed as (
    select
        label_id,
        name,
        unnest(list_distinct(split_words(name))) as term
    from labels
),

stemmed as (
    select
        listed.label_id,
        words.stem_key,
        left(words.stem, 5) as stem_start,
        bool_or(contains(listed.name, upper(listed.term))) as is_acronym
    from listed
    inner join words using (term)
    where not is_linking_word(listed.term)
    group by listed.label_id, words.stem_key, stem_start
)

select
    stemmed.*,
    (stem_weights.idf / sum(stem_weights.idf) over (partition by stemmed.label_id))::float as share
from stemmed
inner join stem_weights using (stem_key);
