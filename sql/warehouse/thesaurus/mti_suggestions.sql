-- MTI gives UMLS ids, so headings are found by name, whenever the vocabulary arrives.
create or replace view mti_suggestions as
with names as (
    select
        lower(term) as name,
        concept_id as descriptor_ui,
        not is_preferred as is_entry_term
    from concept_terms
    where source = 'MeSH' and starts_with(concept_id, 'D')
    union all
    select
        lower(name) as name,
        concept_id as descriptor_ui,
        false as is_entry_term
    from vocabulary_concepts
    where vocabulary = 'MeSH'
),

resolved as (
    select
        name,
        arg_min(descriptor_ui, (is_entry_term, descriptor_ui)) as descriptor_ui
    from names
    group by name
),

suggested as (
    select
        documents.doc_id,
        resolved.descriptor_ui,
        max(mti_output.score) as score,
        bool_or(mti_output.kind = 'CT') as is_check_tag,
        min(mti_output.line_no) as line_no
    from mti_output
    inner join documents using (pmid)
    inner join resolved on lower(mti_output.name) = resolved.name
    where mti_output.kind[:2] not in ('SH', 'NM')
    group by documents.doc_id, resolved.descriptor_ui
)

select
    doc_id,
    descriptor_ui,
    score,
    is_check_tag,
    case
        when is_check_tag then 0
        else row_number() over (partition by doc_id, is_check_tag order by line_no)
    end::integer as rank
from suggested;

comment on view mti_suggestions is
'One row per descriptor that NLM''s Medical Text Indexer suggested for a document.';
comment on column mti_suggestions.score is 'MTI''s own score, which is not a probability.';
comment on column mti_suggestions.rank is
'In MTI''s order, from 1; 0 for check tags. `rank <= 9` is the check tags and the top nine.';
