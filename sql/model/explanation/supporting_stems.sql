-- One row per explained heading and word of its name that citing articles use for the document.
create or replace view supporting_stems as
select
    doc_id,
    label_id,
    stem_key,
    label_words.share
from explained
inner join label_words using (label_id)
semi join incoming_stems using (doc_id, stem_key);
