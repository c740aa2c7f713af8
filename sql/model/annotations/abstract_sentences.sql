-- One row per sentence of an abstract. Its role is NLM's category of its section, or else is read
-- from the section's heading; it is null where the abstract is not structured.
create or replace view abstract_sentences as
with sentences as (
    select distinct
        doc_id,
        section_id,
        paragraph_id,
        sentence_no
    from sentence_words
    where part = 'abstract'
),

section_roles as (
    select
        doc_id,
        section_id,
        lower(coalesce(nullif(upper(category), 'UNASSIGNED'), heading)) as label,
        case
            when regexp_matches(label, 'conclu|interpretation|discussion') then 'conclusions'
            when regexp_matches(label, 'result|finding') then 'results'
            when regexp_matches(label, 'objective|purpose|\baims?\b') then 'objective'
            when regexp_matches(label, 'background|introduction|context') then 'background'
            when
                regexp_matches(label, 'method|design|setting|patients|participants|intervention')
                then 'methods'
        end as role
    from sections
    where part = 'abstract'
)

select
    sentences.doc_id,
    sentences.paragraph_id,
    sentences.sentence_no,
    documents.text_key,
    section_roles.role,
    row_number() over (
        partition by sentences.doc_id order by sentences.paragraph_id, sentences.sentence_no
    ) as place,
    count(*) over (partition by sentences.doc_id) as count_sentences
from sentences
inner join documents using (doc_id)
left join section_roles using (doc_id, section_id);
