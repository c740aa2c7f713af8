-- Aljaber et al. (2011), Tables 2 and 3. A word counts if it is new to any one cited document.
-- noqa: disable=LT02
create or replace macro citation_term_profile(chosen_documents) as table
with used as (
    select distinct
        cited_id as doc_id,
        section,
        term
    from citation_contexts
    where cited_id in (select doc_id from query_table(chosen_documents))
),

paired as (
    select
        doc_id,
        citation_term as term,
        bool_or(relation = 'synonym') as is_synonym,
        bool_or(relation = 'hypernym') as is_hypernym
    from single_dictionary
    group by doc_id, citation_term
)

select
    coalesce(used.section, 'all') as section,
    count(distinct used.term) as count_terms,
    count(distinct novel_terms.term) as count_novel,
    count(distinct used.term) filter (where paired.is_synonym) as count_synonyms,
    count(distinct used.term) filter (where paired.is_hypernym) as count_hypernyms
from used
left join novel_terms on used.doc_id = novel_terms.doc_id and used.term = novel_terms.term
left join paired on used.doc_id = paired.doc_id and used.term = paired.term
group by rollup (used.section);

comment on macro table citation_term_profile is -- noqa: PRS
'One row per kind of citing section, and one for all: distinct words, novel ones, related ones.';
