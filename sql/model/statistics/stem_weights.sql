-- One row per stem: its idf in the training documents.
create or replace table stem_weights as
with frequencies as (
    select
        stem_key,
        count(*) as count_documents
    from document_stems
    group by stem_key
)

select distinct
    words.stem_key,
    1
    + ln(
        (select count(*) + 1 from training_documents
        ) / (coalesce(frequencies.count_documents, 0) + 1)
    )
        as idf
from words
left join frequencies using (stem_key);
