-- One row: the share of the selected documents that are plainly not in English. Such a text has
-- more of other languages' small words and letters than of English's small words.
with texts as (
    select lower(left(concat_ws(' ', title, abstract), 1000)) as start
    from documents
    semi join selected_documents using (doc_id)
),

counted as (
    select
        len(regexp_extract_all(start, '\b(the|of|and|with|for|from|to|is|are|was|were|that)\b'))
            as count_english,
        len(regexp_extract_all(
            start,
            '(^| )(der|die|das|und|bei|von|mit|zur|im|eine|de|la|le|les|des|du|et|dans|une|el|en'
            || '|los|las|del|por|con|da|dos|em|di|della|van|het|och|og|av|ja|sekä|oraz|na) '
            || '|[^\P{L}a-zα-ωµ]+|[α-ω]{4}'
        )) as count_foreign
    from texts
)

select coalesce(avg((count_foreign > count_english)::integer), 0) as foreign_share from counted;
