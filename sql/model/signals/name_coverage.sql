-- One row per finalist: how far each word of its name is borne out, by the text, by a word that
-- starts alike (bone, bony), or by other likely headings. "Bone Neoplasms" can so draw on all
-- that speaks for either word.
create or replace view name_coverage as
with starts as (
    select distinct
        doc_id,
        stem_start
    from document_stems
),

finalist_words as (
    select
        finalists.doc_id,
        finalists.label_id,
        finalists.first_score,
        label_words.stem_key,
        label_words.share,
        coalesce(document_stems.count_uses, 0) as count_uses,
        coalesce(document_stems.in_title, false) as in_title,
        starts.doc_id is not null as starts_alike
    from finalists
    inner join label_words using (label_id)
    left join document_stems using (doc_id, stem_key)
    left join
        starts
        on finalists.doc_id = starts.doc_id and label_words.stem_start = starts.stem_start
),

word_scores as (
    select
        doc_id,
        stem_key,
        sum(first_score) as sum_scores
    from finalist_words
    group by doc_id, stem_key
)

select
    finalist_words.doc_id,
    finalist_words.label_id,
    count(*)::float as name_length,
    sum(share * sign(count_uses))::float as name_in_text,
    sum(share * in_title::integer)::float as name_in_title,
    sum(share * starts_alike::integer)::float as name_starts_alike,
    sum(share * count_uses)::float as name_uses,
    min(greatest(starts_alike::integer, sum_scores - first_score))::float as weakest_word,
    sum(share * (sum_scores - first_score))::float as name_rivals,
    min(sum_scores - first_score)::float as least_rivalled_word
from finalist_words
inner join word_scores using (doc_id, stem_key)
group by finalist_words.doc_id, finalist_words.label_id;
