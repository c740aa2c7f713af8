-- How strongly each document has each stem that weighs. Unless $1, only those of `eligible`.
create temp table stem_matches as
select
    doc_id,
    stem_counts.stem_no,
    saturated(stem_counts.tf, text_lengths.count_words, corpus_size.mean_words)::float as strength
from stem_counts
semi join query_weights using (stem_no)
inner join text_lengths using (doc_id)
cross join corpus_size
where $1 or doc_id in (select eligible.doc_id from eligible);
