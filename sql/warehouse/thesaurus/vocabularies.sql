create or replace view vocabularies as
with sizes as (
    select
        vocabulary,
        count(*) as count_concepts
    from vocabulary_concepts
    where is_current
    group by vocabulary
),

uses as (
    select
        vocabulary,
        count(distinct doc_id) as count_documents
    from given_labels
    where concept_id is not null
    group by vocabulary
)

select
    sizes.vocabulary,
    sizes.count_concepts,
    coalesce(uses.count_documents, 0) as count_documents
from sizes
left join uses using (vocabulary);

comment on view vocabularies is
'One row per vocabulary, with its size and how many documents are labelled from it.';
comment on column vocabularies.vocabulary is
'MeSH, a name made from the vocabulary''s file, or `own` for labels that no loaded file defines.';
