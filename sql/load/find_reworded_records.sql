-- A row without an identifier gets a new key whenever its text is edited. Its former wording joins
-- removed_records if one new row of the file starts or ends like it, and has most of its words.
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

texts as (
    select
        changed.record_id,
        changed.path,
        changed.is_new,
        list(split_words(record_paragraphs.marked_text) order by record_paragraphs.paragraph_no)
            as paragraph_words,
        flatten(paragraph_words) as text_words
    from changed
    inner join record_paragraphs using (record_id)
    anti join removed_records using (record_id)
    where changed.is_new or changed.is_anonymous
    group by changed.record_id, changed.path, changed.is_new
),

marks as (
    select
        record_id,
        path,
        is_new,
        unnest(list_distinct([paragraph_words[1], text_words[:4], text_words[-4:]])) as mark
    from texts
),

pairs as (
    select
        min(record_id) as former_id,
        max(record_id) as later_id
    from marks
    group by path, mark
    having count(*) = 2 and count(distinct is_new) = 2
)

select distinct former.record_id
from pairs
inner join texts as former on pairs.former_id = former.record_id
inner join texts as later on pairs.later_id = later.record_id
where
    len(list_intersect(former.text_words, later.text_words))
    >= 0.8 * list_unique(former.text_words);

insert into removed_records
from reworded_records;
