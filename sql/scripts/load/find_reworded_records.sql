-- A row without an identifier gets a new key whenever its text is edited. Its former wording joins
-- removed_records if one new row has most of its words, and its very title or abstract. Likeness
-- alone is not enough: sister papers can differ in a single word.
create or replace temp table reworded_records as
with reloads as (
    select
        load_id,
        path,
        load_id >= getvariable('first_load_id') as is_new
    from loads
    qualify count(distinct is_new) over (partition by path) = 2
),

changed as (
    select
        records.record_id,
        reloads.path,
        reloads.is_new,
        concat(records.pmid, records.pmcid, records.doi, records.own_id) = '' as is_anonymous
    from records
    inner join reloads using (load_id)
    where records.source_kind = 'other'
    qualify count(distinct reloads.is_new) over (partition by records.source_key) = 1
),

marks as (
    select distinct
        changed.record_id,
        changed.path,
        changed.is_new,
        text_number(record_paragraphs.marked_text) as mark
    from changed
    inner join record_paragraphs using (record_id)
    anti join removed_records using (record_id)
    where record_paragraphs.paragraph_no <= 2 and (changed.is_new or changed.is_anonymous)
),

sharing as (
    select
        min(record_id) as former_id,
        max(record_id) as later_id
    from marks
    group by path, mark
    having count(*) = 2 and count(distinct is_new) = 2
),

pairs as (
    select distinct * from sharing
),

own_words as (
    select distinct
        record_id,
        word_id
    from record_tokens
    where record_id in (select unnest([pairs.former_id, pairs.later_id]) from pairs)
)

select pairs.former_id as record_id
from pairs
inner join own_words as former on pairs.former_id = former.record_id
left join own_words as later on pairs.later_id = later.record_id and former.word_id = later.word_id
group by pairs.former_id, pairs.later_id
having count(later.word_id) >= 0.8 * count(*);

insert into removed_records
from reworded_records;
